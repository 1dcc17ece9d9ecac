#include "edit/sides.h"

#include <string.h>

#include "edit/nucleotides.h"
#include "failure.h"

static records read_operand(const matching_options *options, int side) {
    const char *operand = options->operands[side];
    if (!options->literal)
        return read_strings(operand, &options->reading);
    records one = records_create(side ? "the second string" : "the first string");
    if (!records_add_text(&one, operand, strlen(operand)))
        fail("%s is not valid UTF-8", one.source);
    return one;
}

static void unify(sides *both, bool ignore_case) {
    const bool wide = queries_of(both)->beyond_ascii || targets_of(both)->beyond_ascii;
    const bool sequences = queries_of(both)->sequences || targets_of(both)->sequences;
    for (int side = 0; side < both->count; side++) {
        if (sequences || ignore_case)
            records_fold_case(&both->side[side]);
        if (wide)
            records_widen(&both->side[side]);
        if (wide && ignore_case)
            records_fold_wide_case(&both->side[side]);
    }
    both->symbols = wide ? TW_SYMBOLS_UINT32 : TW_SYMBOLS_BYTES;
}

sides read_sides(const matching_options *options, bool both_strands) {
    sides both = {.count = options->operand_count};
    both.side[0] = read_operand(options, 0);
    if (both.count == 2)
        both.side[1] = read_operand(options, 1);
    if (options->edit.iupac)
        check_iupac(both.side, both.count);
    else if (both_strands)
        check_strands(both.side, both.count);
    unify(&both, options->ignore_case);
    return both;
}

void free_sides(sides *both) {
    for (int side = 0; side < both->count; side++)
        records_free(&both->side[side]);
}

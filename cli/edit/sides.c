#include "edit/sides.h"

#include <string.h>

#include "edit/nucleotides.h"
#include "failure.h"
#include "formats/paf.h"

/* A batch has to fill a GPU, which takes bytes, and records too. */
enum { LEAST_BYTES = 1 << 25, LEAST_RECORDS = 1 << 13, MOST_BYTES = 1 << 28 };

static strings_file open_operand(const matching_options *options, int side) {
    const char *operand = options->operands[side];
    if (!options->literal)
        return strings_open(operand, &options->reading);
    records one = records_create(side ? "the second string" : "the first string");
    if (!records_add_text(&one, operand, strlen(operand)))
        fail("%s is not valid UTF-8", one.source);
    return (strings_file){.batch = one};
}

static bool is_full(size_t bytes, int64_t count) {
    return bytes >= (count >= LEAST_RECORDS ? LEAST_BYTES : MOST_BYTES);
}

/* Each call of a search prepares the targets anew, so a batch must not be small beside them. */
static void read_queries(sides *both) {
    strings_file *queries = &both->side[0];
    const size_t least = both->needs.whole ? SIZE_MAX : records_size(targets_of(both)) / 2;
    for (size_t size; queries->more; strings_read(queries))
        if (is_full(size = records_size(&queries->batch), queries->batch.count) && size >= least)
            break;
}

static void read_pairs(sides *both) {
    const records *queries = queries_of(both);
    const records *targets = targets_of(both);
    for (;;) {
        strings_file *behind = &both->side[targets->count < queries->count];
        if (!behind->more ||
            (queries->count == targets->count && !both->needs.whole &&
             is_full(records_size(queries) + records_size(targets), queries->count)))
            return;
        strings_read(behind);
    }
}

static void check(sides *both, const records *batch) {
    if (both->options->edit.iupac)
        check_iupac(batch, &both->warned);
    else if (both->needs.both_strands)
        check_strands(batch, &both->warned);
    if (both->needs.named)
        paf_check_names(batch);
}

static void widen(records *batch, bool ignore_case) {
    records_widen(batch);
    if (ignore_case)
        records_fold_wide_case(batch);
}

/* Only the first `fresh` sides are new. From the first text beyond ASCII on, all are code points,
 * which changes no result. */
static void unify(sides *both, int fresh) {
    const bool ignore_case = both->options->ignore_case;
    const bool sequences = queries_of(both)->sequences || targets_of(both)->sequences;
    const bool was_wide = both->symbols == TW_SYMBOLS_UINT32;
    const bool wide = was_wide || queries_of(both)->beyond_ascii || targets_of(both)->beyond_ascii;
    for (int side = 0; side < both->count; side++) {
        records *batch = &both->side[side].batch;
        if (side < fresh && (sequences || ignore_case))
            records_fold_case(batch);
        if (wide && (side < fresh || !was_wide))
            widen(batch, ignore_case);
    }
    both->symbols = wide ? TW_SYMBOLS_UINT32 : TW_SYMBOLS_BYTES;
}

static void read_batch(sides *both, int fresh) {
    if (both->holds_targets)
        read_queries(both);
    else
        read_pairs(both);
    for (int side = 0; side < fresh; side++)
        check(both, &both->side[side].batch);
    if (both->needs.paired)
        check_pairing(both->side, &both->facing_blank);
    unify(both, fresh);
}

sides open_sides(const matching_options *options, side_needs needs) {
    sides both = {.count = options->operand_count, .options = options, .needs = needs};
    for (int side = 0; side < both.count; side++)
        both.side[side] = open_operand(options, side);
    strings_file *targets = &both.side[both.count - 1];
    while (targets->more && !needs.paired)
        strings_read(targets);
    both.holds_targets = !needs.paired || is_single(targets);
    read_batch(&both, both.count);
    return both;
}

bool next_batch(sides *both) {
    if (!both->side[0].more)
        return false;
    const int fresh = both->holds_targets ? 1 : 2;
    for (int side = 0; side < fresh; side++)
        records_clear(&both->side[side].batch);
    read_batch(both, fresh);
    return true;
}

void free_sides(sides *both) {
    for (int side = 0; side < both->count; side++)
        records_free(&both->side[side].batch);
}

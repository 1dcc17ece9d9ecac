/* A .npy array: symbol indexes, or a row of features or likelihoods for each step. Either may have
 * a first axis that counts sequences. */
#include <inttypes.h>
#include <sys/param.h>

#include "failure.h"
#include "formats/npy.h"
#include "viterbi/observations.h"

static void take_values(observations *observed, void *values, size_t bytes) {
    free(observed->sequences.symbols.data);
    observed->sequences.symbols = (buffer){values, bytes, bytes};
}

/* Floats in a row for each step are likelihoods, even for a model that has symbols. */
static bool holds_indexes(const markov_model *model, npy_type type, array_shape shape) {
    const int64_t width = shape.lengths[shape.axes - 1];
    if (!model->hmm.emissions)
        return false;
    if (type.kind == 'f')
        return shape.axes == 1 || (width == 1 && model->hmm.states > 1);
    return shape.axes < 3 || width == 1;
}

/* npy_number would take longer than the decoding. This copies little-endian integers up to the
 * first that is no index, and returns how many that is. */
static int64_t copy_indexes(const npy_array *file, int symbols, tw_observed kind, void *values) {
    const npy_type type = file->type;
    if (type.kind == 'f' || type.big_endian)
        return 0;
    const uint64_t largest = UINT64_MAX >> (64 - 8 * type.size + (type.kind == 'i'));
    const uint64_t last = MIN(largest, (uint64_t)symbols - 1);
    const void *items = file->items.data;
    const int64_t count = file->count;
    for (int64_t i = 0; i < count; i++) {
        const uint64_t index = type.size == 1   ? ((const uint8_t *)items)[i]
                               : type.size == 2 ? ((const uint16_t *)items)[i]
                               : type.size == 4 ? ((const uint32_t *)items)[i]
                                                : ((const uint64_t *)items)[i];
        if (index > last)
            return i;
        store_symbol(values, kind, i, (int32_t)index);
    }
    return count;
}

static void read_indexes(input *in, const npy_header *header, array_shape shape,
                         const markov_model *model, observations *observed) {
    npy_array file = npy_open(in->source, in->name, header);
    const char *items = npy_read_items(&file, file.count);
    const tw_observed kind = observed->kind = kind_of_symbols(model);
    void *values = resize(NULL, (size_t)file.count, symbol_size(kind));
    for (int64_t i = copy_indexes(&file, model->hmm.symbols, kind, values); i < file.count; i++) {
        const long double item = npy_number(file.type, items + (size_t)i * file.type.size);
        const double index = (double)item;
        if (!(index >= 0 && index < model->hmm.symbols && index == (int32_t)index))
            fail("%s: item %s is %.20Lg, but the symbols of %s have indexes from 0 to %d", in->name,
                 spell_place(shape, i).text, item, model->source, model->hmm.symbols - 1);
        store_symbol(values, kind, i, (int32_t)index);
    }
    npy_close(&file);
    take_values(observed, values, (size_t)file.count * symbol_size(kind));
    const bool batch = shape.axes == 3 || (shape.axes == 2 && shape.lengths[1] > 1);
    const int64_t count = batch ? shape.lengths[0] : 1;
    number_sequences(observed, count, file.count / count);
}

static void read_rows(input *in, const npy_header *header, array_shape shape,
                      const markov_model *model, observations *observed) {
    const row_meaning rows = meaning_of_rows(model);
    if ((shape.axes == 1 ? 1 : shape.lengths[shape.axes - 1]) != rows.width)
        fail(
            "%s: has shape %s, but must be T x %d or B x T x %d, with a column for each %s of %s%s",
            in->name, spell_shape(shape).text, rows.width, rows.width, rows.column, model->source,
            model->hmm.emissions ? "; or else symbol indexes, as T or B x T integers"
            : model->hmm.means   ? ""
                                 : ", which has no emissionprob or means");
    npy_array file = npy_open(in->source, in->name, header);
    const tw_type type = file.type.kind == 'f' ? npy_own_type(file.type) : TW_FLOAT64;
    const numbers all = {in->name, type, file.count, npy_read_numbers(&file, file.count, type)};
    check_values(&all, "item ", shape, rows.each);
    observed->kind = rows.kind;
    observed->type = all.type;
    take_values(observed, all.values, (size_t)all.count * facts_of(all.type)->size);
    const int64_t count = shape.axes == 3 ? shape.lengths[0] : 1;
    number_sequences(observed, count, all.count / count / rows.width);
}

void read_observed_array(input *in, const markov_model *model, observations *observed) {
    npy_header header;
    npy_read_header(in->source, in->name, &header);
    const array_shape shape = shape_of_npy(&header, in->name);
    const bool indexes = holds_indexes(model, npy_plain_type(&header, in->name), shape);
    (indexes ? read_indexes : read_rows)(in, &header, shape, model, observed);
}

/* A .npy array: symbol indexes, or a row of features or likelihoods for each step. Either may have
 * a first axis that counts sequences. */
#include <inttypes.h>
#include <sys/param.h>

#include "failure.h"
#include "viterbi/observations.h"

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
    const int64_t count = file->taken - file->first;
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

static bool holds_symbols(const observations *observed) {
    return observed->kind == kind_of_symbols(observed->model);
}

static void append_indexes(observations *observed, int64_t count) {
    npy_array *file = &observed->array;
    const markov_model *model = observed->model;
    const tw_observed kind = observed->kind;
    const char *items = npy_read_items(file, count);
    const size_t bytes = (size_t)count * symbol_size(kind);
    void *values = buffer_reserve(&observed->sequences.symbols, bytes);
    observed->sequences.symbols.size += bytes;
    for (int64_t i = copy_indexes(file, model->hmm.symbols, kind, values); i < count; i++) {
        const long double item = npy_number(file->type, items + (size_t)i * file->type.size);
        const double index = (double)item;
        if (!(index >= 0 && index < model->hmm.symbols && index == (int32_t)index))
            fail("%s: item %s is %.20Lg, but the symbols of %s have indexes from 0 to %d",
                 file->name, spell_place(observed->shape, file->first + i).text, item,
                 model->source, model->hmm.symbols - 1);
        store_symbol(values, kind, i, (int32_t)index);
    }
}

/* Indexes may be eight times as wide in the file, so they are narrowed a few at a time where its
 * order allows that. */
static void read_indexes(observations *observed, int64_t count) {
    const int64_t part = observed->array.axes ? count : 1 << 20;
    for (; count > 0; count -= part)
        append_indexes(observed, MIN(count, part));
}

/* The batch and the array trade memory, to spare a copy. */
static void trade_values(observations *observed) {
    const buffer symbols = observed->sequences.symbols;
    observed->sequences.symbols = observed->array.items;
    observed->array.items = symbols;
}

static void read_rows(observations *observed, int64_t count) {
    npy_array *file = &observed->array;
    trade_values(observed);
    const numbers part = {file->name, observed->type, count,
                          npy_read_numbers(file, count, observed->type)};
    check_values(&part, file->first, "item ", observed->shape,
                 meaning_of_rows(observed->model).each);
    trade_values(observed);
}

static void read_batch(observations *observed) {
    enum { BESIDE_VALUES = 24 }; /* a sequence's offsets and name */
    const npy_array *file = &observed->array;
    const array_shape shape = observed->shape;
    const bool symbols = holds_symbols(observed);
    const bool several = shape.axes == 3 || (symbols && shape.axes == 2 && shape.lengths[1] > 1);
    const int64_t items = file->count / (several ? shape.lengths[0] : 1);
    const int64_t steps = symbols ? items : items / meaning_of_rows(observed->model).width;
    const size_t size = (size_t)steps * step_size(observed) + BESIDE_VALUES;
    const int64_t count =
        MIN((int64_t)(observed->batch_size / size) + 1, (file->count - file->taken) / items);
    (symbols ? read_indexes : read_rows)(observed, count * items);
    number_sequences(observed, count, steps);
    observed->more = file->taken < file->count;
}

static void check_width(const char *name, array_shape shape, const markov_model *model) {
    const row_meaning rows = meaning_of_rows(model);
    if ((shape.axes == 1 ? 1 : shape.lengths[shape.axes - 1]) != rows.width)
        fail(
            "%s: has shape %s, but must be T x %d or B x T x %d, with a column for each %s of %s%s",
            name, spell_shape(shape).text, rows.width, rows.width, rows.column, model->source,
            model->hmm.emissions ? "; or else symbol indexes, as T or B x T integers"
            : model->hmm.means   ? ""
                                 : ", which has no emissionprob or means");
}

void open_observed_array(observations *observed) {
    const input *in = &observed->in;
    const markov_model *model = observed->model;
    npy_header header;
    npy_read_header(in->source, in->name, &header);
    observed->shape = shape_of_npy(&header, in->name);
    const npy_type type = npy_plain_type(&header, in->name);
    if (holds_indexes(model, type, observed->shape)) {
        observed->kind = kind_of_symbols(model);
    } else {
        check_width(in->name, observed->shape, model);
        observed->kind = meaning_of_rows(model).kind;
        observed->type = type.kind == 'f' ? npy_own_type(type) : TW_FLOAT64;
    }
    observed->array = npy_open(in->source, in->name, &header);
    observed->read_batch = read_batch;
}

#include "viterbi/observations.h"

#include <sys/param.h>

#include "failure.h"
#include "formats/digits.h"

row_meaning meaning_of_rows(const markov_model *model) {
    const tw_hmm *hmm = &model->hmm;
    if (hmm->means)
        return (row_meaning){TW_OBSERVED_FEATURES, FEATURE, hmm->features, "feature"};
    if (hmm->logs)
        return (row_meaning){TW_OBSERVED_SCORES, SCORE, hmm->states, "state"};
    return (row_meaning){TW_OBSERVED_LIKELIHOODS, PROBABILITY, hmm->states, "state"};
}

size_t step_size(const observations *observed) {
    if (observed->kind == TW_OBSERVED_BYTES || observed->kind == TW_OBSERVED_SYMBOLS)
        return symbol_size(observed->kind);
    return (size_t)meaning_of_rows(observed->model).width * facts_of(observed->type)->size;
}

void number_sequences(observations *observed, int64_t count, int64_t length) {
    records *batch = &observed->sequences;
    for (int64_t i = 0; i < count; i++) {
        char *name = buffer_reserve(&batch->names, DIGITS_ROOM);
        batch->names.size += (size_t)(write_signed(name, records_seen(batch)) - name);
        records_end_at(batch, (i + 1) * length);
    }
}

/* Each call checks and rounds the model, so a batch outweighs it many times. That also gives a GPU
 * more sequences at once where it has more use for them. */
static size_t batch_size_for(const tw_hmm *hmm) {
    enum { LEAST = 8 << 20, TIMES_THE_MODEL = 32, MOST_BEYOND_THE_MODEL = 512 << 20 };
    const size_t columns = (size_t)hmm->states + (size_t)hmm->symbols + 2 * (size_t)hmm->features;
    const size_t model = (size_t)hmm->states * columns * sizeof(double);
    return MAX(LEAST, MIN(TIMES_THE_MODEL * model, model + MOST_BEYOND_THE_MODEL));
}

observations open_observations(const char *path, const markov_model *model) {
    observations observed = {.type = TW_FLOAT64,
                             .model = model,
                             .in = input_open(path),
                             .batch_size = batch_size_for(&model->hmm),
                             .read_batch = model->hmm.emissions ? read_observed_symbols
                                                                : read_observed_table};
    const input *in = &observed.in;
    observed.sequences = records_create(in->name);
    if (is_npy(in))
        open_observed_array(&observed);
    observed.read_batch(&observed);
    if (!observed.sequences.count)
        fail("%s: %s", in->name,
             in->number ? "has only blank lines or comments" : "the file is empty");
    return observed;
}

static int64_t steps_seen(const observations *observed) {
    return observed->first_step + offsets_of(observed)[observed->sequences.count];
}

bool next_observations(observations *observed) {
    if (!observed->more)
        return false;
    observed->first_step = steps_seen(observed);
    records_clear(&observed->sequences);
    observed->read_batch(observed);
    return observed->sequences.count;
}

void close_observations(observations *observed) {
    records_free(&observed->sequences);
    npy_close(&observed->array);
    input_close(&observed->in);
}

int64_t expected_steps(const observations *observed) {
    const npy_array *array = &observed->array;
    const double share = !observed->more ? 1
                         : array->count  ? (double)array->taken / (double)array->count
                                         : bytes_share_read(observed->in.source);
    return share > 0 ? (int64_t)((double)steps_seen(observed) / share) : 0;
}

#include "search/statistics.h"

#include <math.h>
#include <string.h>

#include "core/random.h"
#include "edit/iupac.h"

/* Names, addresses and related sequences share their beginnings far more often than their symbols
 * suggest. */
static double sample_common_starts(const tw_search_job *job) {
    enum { SAMPLES = 128, SYMBOLS = 6 };
    const tw_edit_job *host = &job->corpus.host;
    const tw_edit_side *const sides[] = {&job->queries, &job->targets};
    if (job->sink.mode == TW_EDIT_INFIX)
        return 0;
    uint32_t starts[2][SAMPLES] = {{0}};
    int counts[2];
    for (int side = 0; side < 2; side++) { /* where the sides are one list, they take turns */
        counts[side] = (int)TW_CLAMP(sides[side]->count / 2, 1, SAMPLES);
        for (int i = 0; i < counts[side]; i++) {
            const int64_t string =
                sides[side]->count * (2 * i + side) / (2 * (int64_t)counts[side]);
            const int64_t place = tw_side_place(sides[side], string);
            for (int k = 0; k < TW_MIN(tw_side_length(sides[side], string), SYMBOLS); k++)
                starts[side][i] =
                    257 * starts[side][i] + tw_symbol_at(side ? host->targets : host->queries,
                                                         host->symbol_size, place + k);
        }
    }
    int same = 0;
    for (int i = 0; i < counts[0]; i++)
        for (int j = 0; j < counts[1]; j++)
            same += starts[0][i] == starts[1][j];
    return same / (double)(counts[0] * counts[1]);
}

/* Runs of symbols are less even than the symbols are. Every two samples are compared, by hashing.
 */
static double sample_run_collision(const tw_search_job *job) {
    enum { MOST_SAMPLES = 1024 };
    const tw_edit_job *host = &job->corpus.host;
    const int64_t places = job->targets.total - TW_SEARCH_RUN + 1;
    const int samples = (int)TW_CLAMP(places / TW_SEARCH_RUN, 0, MOST_SAMPLES);
    const uint32_t slots = 2 * (uint32_t)samples + 1;
    struct {
        uint32_t run, count;
    } table[2 * MOST_SAMPLES + 1];
    memset(table, 0, slots * sizeof *table);
    uint64_t random = 0;
    double matches = 0;
    for (int i = 0; i < samples; i++) {
        const int64_t place =
            (int64_t)((i + tw_random_fraction(&random) / 2) * (double)places / samples);
        uint32_t run = 0;
        for (int k = 0; k < TW_SEARCH_RUN; k++)
            run = (run + tw_symbol_at(host->targets, host->symbol_size, place + k)) * 0x9E3779B1U;
        uint32_t slot = (uint32_t)((uint64_t)run * slots >> 32);
        while (table[slot].count && table[slot].run != run)
            slot = slot + 1 < slots ? slot + 1 : 0;
        table[slot].run = run;
        matches += table[slot].count++;
    }
    const double if_even = pow(job->collision, TW_SEARCH_RUN);
    return (matches + 1) / (samples * (samples - 1) / 2.0 + 1 / if_even);
}

void tw_search_take_statistics(tw_search_job *job) {
    const tw_edit_job *host = &job->corpus.host;
    const tw_edit_side *targets = &job->targets;
    const int samples = (int)TW_MIN(targets->total, 2048);
    uint64_t random = 0;
    int matches = 0;
    for (int i = 0; i < samples; i++) {
        uint32_t two[2];
        for (int side = 0; side < 2; side++)
            two[side] =
                tw_symbol_at(host->targets, host->symbol_size,
                             (int64_t)(tw_random_fraction(&random) * (double)targets->total));
        matches += tw_symbols_match(host->iupac, two[0], two[1]);
    }
    job->collision = (matches + 1.0) / (samples + 2.0);
    job->run_collision = job->matrix ? 0 : sample_run_collision(job); /* only sieves go by it */
    job->related = 0.97;
    job->common_start = sample_common_starts(job);
    /* Unrelated strings have about 1 - sqrt(collision) edits a symbol. */
    job->steps_per_edit = (float)(1 / fmax(1 - sqrt(job->collision), 0.05));

    const int64_t step = 1 + targets->count / 1024;
    const double mean = (double)targets->total / (double)targets->count;
    double squares = 0;
    for (int64_t i = 0; i < targets->count; i += step)
        squares += pow(tw_side_length(targets, i) - mean, 2);
    job->length_spread = sqrt(squares * (double)step / (double)targets->count);
}

/* The cost model of the CPU's sweep: vectors of words, times the rows that go down them. */
#include "search/cpu/shapes.h"
#include "search/variants.h"

enum {
    MOST_SCRATCH = 1 << 25, /* bytes of a thread */
    CHAIN = 8,              /* cycles from a row of one word to the next */
    MEETING = 55            /* cycles to start and to finish a pattern in a group */
};

static double rows_taken(const tw_search_problem *problem) {
    const tw_search_job *job = problem->job;
    const int32_t bound = (int32_t)tw_search_working_bound(problem);
    if (tw_search_lists_ends(&job->sink)) { /* a nearest hit is met halfway, if at all */
        const double depth = fmin(tw_search_infix_depth(job->steps_per_edit, bound), problem->rows);
        return tw_search_is_ranked(&job->sink) ? (depth + problem->rows) / 2 : depth;
    }
    return fmin(job->sink.mode == TW_EDIT_GLOBAL ? 1.3 * tw_search_depth(job->steps_per_edit, bound)
                                                 : INFINITY,
                problem->rows);
}

tw_cost tw_search_predict_sweep(const tw_machine *machine, tw_isa isa, const void *untyped,
                                const tw_setting *setting) {
    (void)setting;
    const tw_search_problem *problem = untyped;
    const tw_search_job *job = problem->job;
    const int lanes = tw_isa_lanes(isa);
    const int32_t piece = tw_search_piece_length(job, machine, TW_DEVICE_CPU);
    const int64_t most_words = tw_search_words(problem, piece);
    const double vectors =
        (double)most_words * (double)(tw_search_table_rows(job, most_words, lanes) + 2) +
        3.0 * problem->max_rows;
    if (vectors * 4 * lanes > MOST_SCRATCH)
        return (tw_cost){INFINITY, "", 0};

    const bool global = job->sink.mode == TW_EDIT_GLOBAL;
    const double targets = (double)job->targets.count;
    double length = (double)job->targets.total / targets;
    double pieces = targets;
    if (tw_search_lists_ends(&job->sink) && length > piece) {
        pieces *= ceil(length / piece);
        length = 32.0 * (double)most_words;
    }
    length = fmin(length, 32.0 * (double)most_words);
    const double rows = rows_taken(problem);
    const double bits = global && length < 16 ? fmax(1.5 * length, 8) : 32;
    const double groups = ceil(pieces * bits / (32.0 * lanes));
    const double words = fmax(ceil(length / 32 * (global ? rows / fmax(problem->rows, 1) : 1)), 1);
    const bool one_word = global && length <= 32;
    const double step =
        (one_word ? 10 : 17) * (isa == TW_ISA_AVX512 ? 1 : 1.5) + 4 * job->corpus.host.swaps;
    const double issuing =
        words * (rows * step + (global ? 12 : 50)) / machine->cpu.issue_rate[isa];
    const double each_group = fmax(issuing, CHAIN * rows) + MEETING;
    const double patterns = (double)problem->count;
    const double share = job->matrix ? 1 : tw_search_length_share(problem);
    const double building =
        (job->symbol_count > TW_SEARCH_FEW_SYMBOLS ? 3 : 0.06 * (job->symbol_count + 4)) * length +
        10;
    const double meetings = tw_search_outline_share(problem, TW_DEVICE_CPU) * groups;
    const double band = fmin(length, tw_search_working_bound(problem) + 128);
    const double whole =
        1.5 * problem->rows * ceil(band / 32) * step / machine->cpu.issue_rate[isa];
    const double hitting = global && !one_word && rows < problem->rows
                               ? whole * tw_search_lasting_groups(job, meetings, lanes)
                               : 0;
    const double writing = job->matrix ? (one_word ? 0.3 : 6) * targets : 0;
    const double cycles =
        patterns * (meetings * each_group + 30.0 / lanes * share * groups + hitting + writing) +
        ceil(patterns / tw_search_most_chunk(job)) * share * pieces * building + 2 * vectors + 2000;
    return tw_share_among_threads(&machine->cpu, cycles / machine->cpu.hertz, patterns * groups);
}

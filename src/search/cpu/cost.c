/* The cost model of the CPU's sweep: vectors of words, times the rows that go down them. */
#include "search/cpu/shapes.h"
#include "search/variants.h"

enum { MOST_SCRATCH = 1 << 25 }; /* bytes of a thread */

static double rows_taken(const tw_search_problem *problem) {
    const tw_search_job *job = problem->job;
    const int32_t bound = (int32_t)tw_search_working_bound(problem);
    if (tw_search_lists_ends(&job->sink)) { /* a nearest hit is met halfway, if at all */
        const double depth =
            TW_MIN(TW_FIT(1.0) * tw_search_infix_depth(job->steps_per_edit, bound), problem->rows);
        return tw_search_is_ranked(&job->sink) ? TW_FIT(0.5) * depth + TW_FIT(0.5) * problem->rows
                                               : depth;
    }
    if (job->sink.mode != TW_EDIT_GLOBAL)
        return problem->rows;
    return TW_MIN(TW_FIT(1.3) * tw_search_depth(job->steps_per_edit, bound), problem->rows);
}

/* The targets, or their pieces, as they lie side by side in the lanes. */
typedef struct {
    double pieces, length, groups;
    bool one_word;
} layout;

/* The cycles in which a pattern meets the groups that their outlines do not rule out. */
static double meeting_cycles(const tw_machine *machine, tw_isa isa,
                             const tw_search_problem *problem, layout laid) {
    const tw_search_job *job = problem->job;
    const bool global = job->sink.mode == TW_EDIT_GLOBAL;
    const double rows = rows_taken(problem);
    const double words =
        TW_MAX(ceil(laid.length / 32 * (global ? rows / TW_MAX(problem->rows, 1) : 1)), 1);
    const double instructions = laid.one_word
                                    ? tw_by_isa(isa, TW_FIT(15.0), TW_FIT(15.0), TW_FIT(10.0))
                                : global ? tw_by_isa(isa, TW_FIT(25.0), TW_FIT(25.0), TW_FIT(17.0))
                                         : tw_by_isa(isa, TW_FIT(25.0), TW_FIT(25.0), TW_FIT(17.0));
    const double step = (instructions + 4 * job->corpus.host.swaps) / machine->cpu.issue_rate[isa];
    const double issuing = words * (rows + (global ? TW_FIT(1.0) : TW_FIT(3.0))) * step;
    const double each_group =
        tw_overlapped(issuing, (laid.one_word ? TW_FIT(6.0) : TW_FIT(8.0)) * rows) +
        (laid.one_word ? TW_FIT(40.0) : TW_FIT(55.0));
    const double meetings = tw_search_outline_share(problem, TW_DEVICE_CPU) * laid.groups;
    const double band = TW_MIN(laid.length, tw_search_working_bound(problem) + 128);
    const double whole = TW_FIT(1.5) * problem->rows * ceil(band / 32) * step;
    const double hitting = global && !laid.one_word && rows < problem->rows
                               ? whole * tw_search_lasting_groups(job, meetings, tw_isa_lanes(isa))
                               : 0;
    return meetings * each_group + hitting;
}

/* The cycles in which a pattern's results are written. Until its bound has fallen, much is a hit.
 */
static double result_cycles(const tw_search_job *job, layout laid) {
    if (job->matrix)
        return (laid.one_word ? TW_FIT(0.3) : TW_FIT(6.0)) * (double)job->targets.count;
    if (!tw_search_is_ranked(&job->sink))
        return tw_search_lists_ends(&job->sink) ? TW_FIT(1000.0) : TW_FIT(100.0);
    return (tw_search_lists_ends(&job->sink) ? TW_FIT(3000.0) : TW_FIT(300.0)) *
           (TW_FIT(1.0) + (double)job->sink.top) / 2;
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
    layout laid = {.pieces = (double)job->targets.count,
                   .length = (double)job->targets.total / (double)job->targets.count};
    if (tw_search_lists_ends(&job->sink) && laid.length > piece) {
        laid.pieces *= ceil(laid.length / piece);
        laid.length = 32.0 * (double)most_words;
    }
    laid.length = TW_MIN(laid.length, 32.0 * (double)most_words);
    laid.one_word = global && laid.length * TW_FIT(1.0) <= 32;
    const double bits = global && laid.length < 16 ? TW_MAX(TW_FIT(1.5) * laid.length, 8) : 32;
    laid.groups = ceil(laid.pieces * bits / (32.0 * lanes));

    const double patterns = (double)problem->count;
    const double share = job->matrix ? 1 : tw_search_length_share(problem);
    const double each_symbol = job->symbol_count > TW_SEARCH_FEW_SYMBOLS
                                   ? TW_FIT(3.0)
                                   : tw_by_isa(isa, TW_FIT(0.12), TW_FIT(0.06), TW_FIT(0.06)) *
                                         (job->symbol_count + TW_FIT(4.0));
    const double building =
        laid.pieces * (each_symbol * laid.length + TW_FIT(10.0)) + TW_FIT(100.0) * laid.groups;
    const double chunks = ceil(patterns / tw_search_most_chunk(job));
    const double cycles =
        patterns * (meeting_cycles(machine, isa, problem, laid) +
                    TW_FIT(30.0) / lanes * share * laid.groups + result_cycles(job, laid)) +
        chunks * TW_MIN(TW_FIT(1.0) * share * sqrt(patterns / chunks), 1) * building;
    const double setup = (TW_FIT(2.0) * vectors + TW_FIT(2000.0)) / machine->cpu.hertz;
    const double seconds = cycles / machine->cpu.hertz;
    const double alone =
        TW_MIN(building / laid.groups, cycles) / machine->cpu.hertz; /* each thread's own table */
    return tw_share_work(&machine->cpu, (tw_work){setup + seconds, TW_FIT(1.1) * seconds,
                                                  TW_FIT(1.0) * setup + TW_FIT(1.0) * alone,
                                                  patterns * laid.groups, TW_FIT(1.0)});
}

/* The cost model of the CPU's sweep: vectors of words, times the rows that go down them. */
#include "search/cpu/shapes.h"
#include "search/variants.h"

enum { MOST_SCRATCH = 1 << 25 }; /* bytes of a thread */

static double rows_taken(const tw_search_problem *problem) {
    const tw_search_job *job = problem->job;
    const int32_t bound = (int32_t)tw_search_working_bound(problem);
    if (tw_search_lists_ends(&job->sink)) { /* a bound falls only once a near hit is met */
        const double depth =
            TW_MIN(TW_FIT(2.48) * tw_search_infix_depth(job->steps_per_edit, bound), problem->rows);
        return tw_search_is_ranked(&job->sink) ? TW_FIT(1.31) * depth + TW_FIT(1.28) * problem->rows
                                               : depth;
    }
    if (job->sink.mode != TW_EDIT_GLOBAL)
        return problem->rows;
    return TW_MIN(TW_FIT(1.14) * tw_search_depth(job->steps_per_edit, bound), problem->rows);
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
                                    ? tw_by_isa(isa, TW_FIT(37.7), TW_FIT(24.9), TW_FIT(4.97))
                                : global ? tw_by_isa(isa, TW_FIT(21.4), TW_FIT(24.5), TW_FIT(15.5))
                                         : tw_by_isa(isa, TW_FIT(11.8), TW_FIT(9.92), TW_FIT(7.95));
    const double step = (instructions + 4 * job->corpus.host.swaps) / machine->cpu.issue_rate[isa];
    const double issuing = words * (rows + (global ? TW_FIT(0.554) : TW_FIT(14.1))) * step;
    const double each_group =
        tw_overlapped(issuing, (laid.one_word ? TW_FIT(10.0) : TW_FIT(11.4)) * rows) +
        (laid.one_word ? tw_by_isa(isa, TW_FIT(17.3), TW_FIT(40.8), TW_FIT(3.87))
                       : tw_by_isa(isa, TW_FIT(222.0), TW_FIT(1620.0), TW_FIT(83.7)));
    const double meetings = tw_search_outline_share(problem, TW_DEVICE_CPU) * laid.groups;
    const double band = TW_MIN(laid.length, tw_search_working_bound(problem) + 128);
    const double whole = TW_FIT(0.0489) * problem->rows * ceil(band / 32) * step;
    const double hitting = global && !laid.one_word && rows < problem->rows
                               ? whole * tw_search_lasting_groups(job, meetings, tw_isa_lanes(isa))
                               : 0;
    /* All rows go down the group that holds a read's hit, and down those before its bound falls. */
    const double deep_groups = !tw_search_lists_ends(&job->sink) ? 0
                               : tw_search_is_ranked(&job->sink)
                                   ? TW_FIT(1.0) + TW_FIT(0.5) * log2(TW_MAX(meetings, 1))
                                   : TW_FIT(0.7) * (1 - rows / TW_MAX(problem->rows, 1));
    return meetings * each_group + hitting + deep_groups * words * problem->rows * step;
}

/* The cycles in which a pattern's results are written. Until its bound has fallen, much is a hit.
 */
static double result_cycles(const tw_search_job *job, layout laid) {
    if (job->matrix)
        return (laid.one_word ? TW_FIT(0.0414) : TW_FIT(28.7)) * (double)job->targets.count;
    const bool by_ends = tw_search_lists_ends(&job->sink);
    if (!tw_search_is_ranked(&job->sink))
        return by_ends ? TW_FIT(646.0) : TW_FIT(82.2);
    const double kept =
        (double)TW_MIN(job->sink.top, by_ends ? job->targets.total : job->targets.count);
    return (by_ends ? TW_FIT(3740.0) : TW_FIT(181.0)) * (TW_FIT(0.582) + TW_MIN(kept, 5)) / 2 +
           20 * kept;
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
    laid.one_word = global && laid.length <= 32;
    const double bits = global && laid.length < 16 ? TW_MAX(TW_FIT(1.63) * laid.length, 8) : 32;
    laid.groups = ceil(laid.pieces * bits / (32.0 * lanes));

    const double patterns = (double)problem->count;
    const double share = job->matrix ? 1 : tw_search_length_share(problem);
    const double each_symbol = job->symbol_count > TW_SEARCH_FEW_SYMBOLS
                                   ? TW_FIT(12.3)
                                   : tw_by_isa(isa, TW_FIT(0.185), TW_FIT(0.0782), TW_FIT(0.0482)) *
                                         (job->symbol_count + TW_FIT(8.5));
    const double building = laid.pieces * (each_symbol * laid.length + TW_FIT(2.4)) +
                            tw_by_isa(isa, TW_FIT(1.29), TW_FIT(7.79), TW_FIT(1.96)) * laid.groups *
                                (job->symbol_count + TW_FIT(2.01)) * ceil(laid.length / 32);
    const double chunks = ceil(patterns / tw_search_most_chunk(job));
    const double cycles =
        patterns * (meeting_cycles(machine, isa, problem, laid) +
                    TW_FIT(12.1) / lanes * share * laid.groups + result_cycles(job, laid)) +
        chunks * TW_MIN(TW_FIT(0.596) * share * sqrt(patterns / chunks), 1) * building;
    const double setup = (tw_by_isa(isa, TW_FIT(15.9), TW_FIT(26.9), TW_FIT(24.6)) * vectors +
                          tw_by_isa(isa, TW_FIT(1550.0), TW_FIT(449.0), TW_FIT(1070.0))) /
                         machine->cpu.hertz;
    const double seconds = cycles / machine->cpu.hertz;
    /* Each thread builds its own tables, and all write to the same bounds or rows. */
    const double own_table = TW_FIT(0.778) * building / laid.groups / machine->cpu.hertz;
    const double writing = patterns *
                           (job->matrix                       ? TW_FIT(0.00133) * laid.groups
                            : tw_search_is_ranked(&job->sink) ? TW_FIT(1.23)
                                                              : TW_FIT(0.00648)) *
                           machine->cpu.thread_seconds;
    return tw_share_work(
        &machine->cpu, (tw_work){setup + seconds, TW_FIT(1.01) * seconds + TW_FIT(0.0208) * writing,
                                 TW_FIT(0.707) * setup + own_table + TW_FIT(0.448) * writing +
                                     TW_FIT(0.0127) * machine->cpu.thread_seconds,
                                 patterns * laid.groups, TW_FIT(1.22)});
}

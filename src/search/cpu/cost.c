/* The cost model of the CPU's sweep: vectors of words, times the rows that go down them. */
#include "search/cpu/shapes.h"
#include "search/variants.h"

enum { MOST_SCRATCH = 1 << 25 }; /* bytes of a thread */

static double rows_taken(const tw_search_problem *problem) {
    const tw_search_job *job = problem->job;
    const int32_t bound = (int32_t)tw_search_working_bound(problem);
    if (tw_search_lists_ends(&job->sink)) { /* a bound falls only once a near hit is met */
        const double depth =
            TW_MIN(TW_FIT(1.39) * tw_search_infix_depth(job->steps_per_edit, bound), problem->rows);
        return tw_search_is_ranked(&job->sink)
                   ? TW_FIT(0.87) * depth + TW_FIT(0.795) * problem->rows
                   : depth;
    }
    if (job->sink.mode != TW_EDIT_GLOBAL)
        return problem->rows;
    return TW_MIN(TW_FIT(1.73) * tw_search_depth(job->steps_per_edit, bound), problem->rows);
}

/* The targets, or their pieces, as they lie side by side in the lanes. */
typedef struct {
    double pieces, length, groups;
    bool one_word;
} layout;

/* All rows go down the group that holds a read's hit, and down those before its bound falls. */
static double deep_groups(const tw_search_job *job, double meetings, double row_share) {
    if (!tw_search_lists_ends(&job->sink))
        return 0;
    if (tw_search_is_ranked(&job->sink))
        return TW_FIT(1.43) + TW_FIT(0.364) * log2(TW_MAX(meetings, 1));
    return TW_FIT(0.702) * (1 - row_share);
}

/* The cycles in which a pattern meets the groups that their outlines do not rule out. */
static double meeting_cycles(const tw_machine *machine, tw_isa isa,
                             const tw_search_problem *problem, layout laid) {
    const tw_search_job *job = problem->job;
    const bool global = job->sink.mode == TW_EDIT_GLOBAL;
    const double rows = rows_taken(problem);
    const double row_share = rows / TW_MAX(problem->rows, 1);
    const double words = TW_MAX(ceil(laid.length / 32 * (global ? row_share : 1)), 1);
    const double instructions = laid.one_word
                                    ? tw_by_isa(isa, TW_FIT(27.2), TW_FIT(19.5), TW_FIT(14.5))
                                : global ? tw_by_isa(isa, TW_FIT(22.5), TW_FIT(23.9), TW_FIT(13.9))
                                         : tw_by_isa(isa, TW_FIT(12.7), TW_FIT(9.56), TW_FIT(7.33));
    const double step = (instructions + 4 * job->corpus.host.swaps) / machine->cpu.issue_rate[isa];
    const double issuing = words * (rows + (global ? TW_FIT(0.554) : TW_FIT(19.3))) * step;
    const double each_group =
        tw_overlapped(issuing, (laid.one_word ? TW_FIT(6.62) : TW_FIT(9.57)) * rows) +
        (laid.one_word ? tw_by_isa(isa, TW_FIT(13.9), TW_FIT(26.1), TW_FIT(5.07))
                       : tw_by_isa(isa, TW_FIT(158.0), TW_FIT(1100.0), TW_FIT(82.2)));
    const double meetings = tw_search_outline_share(problem, TW_DEVICE_CPU) * laid.groups;
    const double band = TW_MIN(laid.length, tw_search_working_bound(problem) + 128);
    const double whole = TW_FIT(0.0501) * problem->rows * ceil(band / 32) * step;
    const double hitting = global && !laid.one_word && rows < problem->rows
                               ? whole * tw_search_lasting_groups(job, meetings, tw_isa_lanes(isa))
                               : 0;
    return meetings * each_group + hitting +
           deep_groups(job, meetings, row_share) * words * problem->rows * step;
}

/* The cycles in which a pattern's results are written. Until its bound has fallen, much is a hit.
 */
static double result_cycles(const tw_search_job *job, layout laid) {
    if (job->matrix)
        return (laid.one_word ? TW_FIT(0.0411) : TW_FIT(23.2)) * (double)job->targets.count;
    const bool by_ends = tw_search_lists_ends(&job->sink);
    if (!tw_search_is_ranked(&job->sink))
        return by_ends ? TW_FIT(1550.0) : TW_FIT(84.7);
    const double kept =
        (double)TW_MIN(job->sink.top, by_ends ? job->targets.total : job->targets.count);
    return (by_ends ? TW_FIT(3610.0) : TW_FIT(385.0)) * (TW_FIT(1.69) + TW_MIN(kept, 5)) / 2 +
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
    if (vectors * tw_isa_bytes(isa) > MOST_SCRATCH)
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
    const double bits = global && laid.length < 16 ? TW_MAX(TW_FIT(1.81) * laid.length, 8) : 32;
    laid.groups = ceil(laid.pieces * bits / (32.0 * lanes));

    const double patterns = (double)problem->count;
    const double share = job->matrix ? 1 : tw_search_length_share(problem);
    const double each_symbol = job->symbol_count > TW_SEARCH_FEW_SYMBOLS
                                   ? TW_FIT(7.75)
                                   : tw_by_isa(isa, TW_FIT(0.203), TW_FIT(0.0471), TW_FIT(0.0095)) *
                                         (job->symbol_count + TW_FIT(3.31));
    const double building = laid.pieces * (each_symbol * laid.length + TW_FIT(2.48)) +
                            tw_by_isa(isa, TW_FIT(1.41), TW_FIT(4.94), TW_FIT(1.39)) * laid.groups *
                                (job->symbol_count + TW_FIT(1.69)) * ceil(laid.length / 32);
    const double chunks = ceil(patterns / tw_search_most_chunk(job));
    const double cycles =
        patterns * (meeting_cycles(machine, isa, problem, laid) +
                    TW_FIT(11.5) / lanes * share * laid.groups + result_cycles(job, laid)) +
        chunks * TW_MIN(TW_FIT(0.894) * share * sqrt(patterns / chunks), 1) * building;
    const double setup = (tw_by_isa(isa, TW_FIT(15.1), TW_FIT(30.2), TW_FIT(19.1)) * vectors +
                          tw_by_isa(isa, TW_FIT(2090.0), TW_FIT(955.0), TW_FIT(1940.0))) /
                         machine->cpu.hertz;
    const double seconds = cycles / machine->cpu.hertz;
    /* Each thread builds its own tables, and all write to the same bounds or rows. */
    const double own_table = TW_FIT(1.23) * building / laid.groups / machine->cpu.hertz;
    const double writing = patterns *
                           (job->matrix                       ? TW_FIT(0.00134) * laid.groups
                            : tw_search_is_ranked(&job->sink) ? TW_FIT(2.13)
                                                              : TW_FIT(0.0066)) *
                           machine->cpu.thread_seconds;
    return tw_share_work(
        &machine->cpu, (tw_work){setup + seconds, TW_FIT(1.16) * seconds + TW_FIT(0.0205) * writing,
                                 TW_FIT(0.999) * setup + own_table + TW_FIT(0.806) * writing +
                                     TW_FIT(0.013) * machine->cpu.thread_seconds,
                                 patterns * laid.groups, TW_FIT(0.837)});
}

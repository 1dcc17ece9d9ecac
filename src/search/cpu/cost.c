/* The cost model of the CPU's sweep: vectors of words, times the rows that go down them. */
#include "search/cpu/shapes.h"
#include "search/variants.h"

enum { MOST_SCRATCH = 1 << 25 }; /* bytes of a thread */

static double rows_taken(const tw_search_problem *problem) {
    const tw_search_job *job = problem->job;
    const int32_t bound = (int32_t)tw_search_working_bound(problem);
    if (tw_search_lists_ends(&job->sink)) { /* a nearest hit is met halfway, if at all */
        const double depth =
            TW_MIN(TW_FIT(2.5) * tw_search_infix_depth(job->steps_per_edit, bound), problem->rows);
        return tw_search_is_ranked(&job->sink) ? TW_FIT(1.25) * depth + TW_FIT(1.23) * problem->rows
                                               : depth;
    }
    if (job->sink.mode != TW_EDIT_GLOBAL)
        return problem->rows;
    return TW_MIN(TW_FIT(1.2) * tw_search_depth(job->steps_per_edit, bound), problem->rows);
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
                                    ? tw_by_isa(isa, TW_FIT(44.4), TW_FIT(31.1), TW_FIT(5.18))
                                : global ? tw_by_isa(isa, TW_FIT(23.1), TW_FIT(26.1), TW_FIT(17.1))
                                         : tw_by_isa(isa, TW_FIT(12.9), TW_FIT(10.6), TW_FIT(9.58));
    const double step = (instructions + 4 * job->corpus.host.swaps) / machine->cpu.issue_rate[isa];
    const double issuing = words * (rows + (global ? TW_FIT(0.536) : TW_FIT(14.8))) * step;
    const double each_group =
        tw_overlapped(issuing, (laid.one_word ? TW_FIT(12.2) : TW_FIT(16.9)) * rows) +
        (laid.one_word ? tw_by_isa(isa, TW_FIT(13.8), TW_FIT(45.6), TW_FIT(4.55))
                       : tw_by_isa(isa, TW_FIT(106.0), TW_FIT(1650.0), TW_FIT(58.5)));
    const double meetings = tw_search_outline_share(problem, TW_DEVICE_CPU) * laid.groups;
    const double band = TW_MIN(laid.length, tw_search_working_bound(problem) + 128);
    const double whole = TW_FIT(0.0704) * problem->rows * ceil(band / 32) * step;
    const double hitting = global && !laid.one_word && rows < problem->rows
                               ? whole * tw_search_lasting_groups(job, meetings, tw_isa_lanes(isa))
                               : 0;
    return meetings * each_group + hitting;
}

/* The cycles in which a pattern's results are written. Until its bound has fallen, much is a hit.
 */
static double result_cycles(const tw_search_job *job, layout laid) {
    if (job->matrix)
        return (laid.one_word ? TW_FIT(0.0651) : TW_FIT(17.5)) * (double)job->targets.count;
    if (!tw_search_is_ranked(&job->sink))
        return tw_search_lists_ends(&job->sink) ? TW_FIT(713.0) : TW_FIT(71.4);
    return (tw_search_lists_ends(&job->sink) ? TW_FIT(3530.0) : TW_FIT(180.0)) *
           (TW_FIT(0.637) + (double)job->sink.top) / 2;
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
    const double bits = global && laid.length < 16 ? TW_MAX(TW_FIT(1.43) * laid.length, 8) : 32;
    laid.groups = ceil(laid.pieces * bits / (32.0 * lanes));

    const double patterns = (double)problem->count;
    const double share = job->matrix ? 1 : tw_search_length_share(problem);
    const double each_symbol = job->symbol_count > TW_SEARCH_FEW_SYMBOLS
                                   ? TW_FIT(8.78)
                                   : tw_by_isa(isa, TW_FIT(0.217), TW_FIT(0.0698), TW_FIT(0.0131)) *
                                         (job->symbol_count + TW_FIT(3.67));
    const double building = laid.pieces * (each_symbol * laid.length + TW_FIT(20.5)) +
                            tw_by_isa(isa, TW_FIT(1.48), TW_FIT(8.5), TW_FIT(2.63)) * laid.groups *
                                (job->symbol_count + TW_FIT(2.53)) * ceil(laid.length / 32);
    const double chunks = ceil(patterns / tw_search_most_chunk(job));
    const double cycles =
        patterns * (meeting_cycles(machine, isa, problem, laid) +
                    TW_FIT(10.4) / lanes * share * laid.groups + result_cycles(job, laid)) +
        chunks * TW_MIN(TW_FIT(0.766) * share * sqrt(patterns / chunks), 1) * building;
    const double setup = (tw_by_isa(isa, TW_FIT(14.3), TW_FIT(25.2), TW_FIT(21.9)) * vectors +
                          tw_by_isa(isa, TW_FIT(1770.0), TW_FIT(616.0), TW_FIT(1420.0))) /
                         machine->cpu.hertz;
    const double seconds = cycles / machine->cpu.hertz;
    /* Each thread builds its own tables, and all write to the same bounds or rows. */
    const double own_table = TW_FIT(1.13) * building / laid.groups / machine->cpu.hertz;
    const double writing = patterns *
                           (job->matrix                       ? TW_FIT(0.00214) * laid.groups
                            : tw_search_is_ranked(&job->sink) ? TW_FIT(0.951)
                                                              : TW_FIT(0.00869)) *
                           machine->cpu.thread_seconds;
    return tw_share_work(&machine->cpu,
                         (tw_work){setup + seconds,
                                   TW_FIT(0.965) * seconds + TW_FIT(0.0343) * writing,
                                   TW_FIT(0.822) * setup + own_table + TW_FIT(0.455) * writing +
                                       TW_FIT(0.0226) * machine->cpu.thread_seconds,
                                   patterns * laid.groups, TW_FIT(1.1)});
}

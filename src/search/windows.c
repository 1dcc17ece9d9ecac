#include "search/windows.h"

#include <math.h>

#include "compact/variants.h"
#include "edit/problem.h"
#include "search/tray.h"
#include "tune/portions.h"

enum { FIRST_ROOM = 1 << 12, MOST_WINDOWS = 1 << 17, MOST_ENDS = 1 << 24 };

tw_status tw_search_open_checker(tw_search_job *job, double expected, bool scout,
                                 tw_search_checker *checker) {
    /* The first checks are small, since they lower the bounds for the rest. */
    *checker = (tw_search_checker){
        .job = job,
        .scout = scout,
        .span = tw_progress_reclaim_span(&job->context->progress),
        .expected = fmax(expected, 1),
        .room = tw_search_is_ranked(&job->sink) ? FIRST_ROOM : MOST_WINDOWS,
        .most_bytes = tw_room_on(job->context, job->corpus.workshop->device) / 2};
    return tw_take_host(job->corpus.workshop, MOST_WINDOWS * sizeof *checker->windows,
                        &checker->windows);
}

tw_status tw_search_add_window(tw_search_checker *checker, tw_search_window window) {
    checker->windows[checker->count++] = window;
    checker->ends +=
        tw_search_lists_ends(&checker->job->sink) ? window.last_end - window.first_end + 1 : 0;
    /* The GPU needs far more than MOST_ENDS to be busy, and a scout leaves few of them. */
    const int64_t most_ends = checker->scout ? 16 * (int64_t)MOST_ENDS : MOST_ENDS;
    const double bytes =
        160 * (double)checker->count + (checker->scout ? 1 : 16) * (double)checker->ends;
    const bool full = checker->count == checker->room || checker->ends >= most_ends ||
                      bytes > checker->most_bytes;
    return full ? tw_search_check(checker) : TW_OK;
}

static tw_edit_span span_of(const tw_search_job *job, const tw_search_window *window,
                            int64_t first_margin) {
    const tw_search_pattern *pattern = window->pattern;
    const int32_t limit = TW_MIN(window->limit, tw_search_bound(&job->sink, pattern));
    const int32_t start = TW_MAX(window->first_end - pattern->m - limit, 0);
    return (tw_edit_span){.query = pattern->symbols,
                          .target = tw_side_place(&job->targets, window->target) + start,
                          .m = pattern->m,
                          .n = window->last_end - start,
                          .limit = limit,
                          .first_column = window->first_end - start,
                          .columns = window->last_end - window->first_end + 1,
                          .first_margin = first_margin};
}

/* Runs the windows for their margins, or for their distances. `*outputs` counts either. */
static tw_status run_windows(const tw_search_job *job, const tw_search_window *windows,
                             int64_t count, bool margins, double share, tw_edit_job *pass,
                             int64_t *outputs) {
    tw_workshop *workshop = job->corpus.workshop;
    tw_edit_span *spans;
    TW_TRY(tw_take_host(workshop, (size_t)count * sizeof *spans, &spans));
    *outputs = 0;
    for (int64_t i = 0; i < count; i++) {
        spans[i] = span_of(job, &windows[i], *outputs);
        *outputs += margins ? spans[i].columns : 1;
    }
    *pass = job->corpus.job;
    pass->spans = spans;
    pass->count = count;
    pass->share = (float)share;
    TW_TRY(margins
               ? tw_take_zeros(workshop, (size_t)*outputs * sizeof *pass->margins, &pass->margins)
               : tw_take(workshop, (size_t)count * sizeof *pass->distances, &pass->distances));
    return tw_edit_run_spans(&job->corpus, pass);
}

/* Compacts the outputs that are within their limits on the device, and brings those to the host. */
static tw_status keep_found(tw_workshop *workshop, const tw_edit_job *pass, int64_t outputs,
                            tw_compact_job *found, int64_t *count) {
    const size_t size = pass->margins ? sizeof *pass->margins : sizeof *pass->distances;
    *found = pass->margins ? (tw_compact_job){.input = pass->margins, .type = TW_INT32}
                           : (tw_compact_job){.input = pass->distances,
                                              .type = TW_INT64,
                                              .value.int64 = TW_OVER_LIMIT};
    found->count = outputs;
    TW_TRY(tw_take(workshop, (size_t)outputs * size, &found->values));
    TW_TRY(tw_take(workshop, (size_t)outputs * sizeof *found->indices, &found->indices));
    TW_TRY(tw_take(workshop, sizeof *found->kept, &found->kept));
    const int steps = tw_step_count(workshop->context);
    TW_TRY(tw_run_inner(workshop->context, &tw_compact_operation, found, workshop->device));
    tw_forget_steps(workshop->context, steps);
    TW_TRY(tw_fetch(workshop, count, found->kept, sizeof *count));
    TW_TRY(tw_bring_home(workshop, (size_t)*count * size, &found->values));
    return tw_bring_home(workshop, (size_t)*count * sizeof *found->indices, &found->indices);
}

static tw_status report_hits(const tw_search_job *job, const tw_search_window *windows,
                             int64_t count, double share) {
    const tw_search_sink *sink = &job->sink;
    const tw_workshop_mark mark = tw_mark_workshop(job->corpus.workshop);
    tw_edit_job pass;
    tw_compact_job found;
    int64_t outputs;
    TW_TRY(run_windows(job, windows, count, tw_search_lists_ends(sink), share, &pass, &outputs));
    TW_TRY(keep_found(job->corpus.workshop, &pass, outputs, &found, &outputs));
    tw_search_tray tray;
    tray.count = 0;
    for (int64_t i = 0, w = 0; i < outputs; i++) {
        const int64_t index = found.indices[i];
        int32_t end = 0;
        int32_t distance;
        if (pass.margins) {
            while (index >= pass.spans[w].first_margin + pass.spans[w].columns)
                w++;
            end = windows[w].first_end + (int32_t)(index - pass.spans[w].first_margin);
            distance = pass.spans[w].limit + 1 - ((const int32_t *)found.values)[i];
        } else {
            w = index;
            distance = (int32_t)((const int64_t *)found.values)[i];
        }
        tw_search_report(sink, &tray, windows[w].pattern, windows[w].target, end, distance);
    }
    tw_search_flush(&sink->hits, &tray);
    tw_release_since(job->corpus.workshop, mark);
    return TW_OK;
}

/* Lowers the bounds by each window's best end, and drops the windows that are then over them. The
 * ends beside a best one are worse by at most 1 each, so they complete a top. */
static tw_status scout(tw_search_checker *checker, double share) {
    const tw_search_job *job = checker->job;
    const tw_search_sink *sink = &job->sink;
    tw_edit_job pass;
    tw_compact_job found;
    int64_t count;
    TW_TRY(run_windows(job, checker->windows, checker->count, false, share, &pass, &count));
    TW_TRY(keep_found(job->corpus.workshop, &pass, count, &found, &count));
    const int64_t *distances = found.values;
    const int64_t beside = sink->best ? 0 : sink->top - 1;
    for (int64_t i = 0; i < count; i++) {
        const tw_search_window *window = &checker->windows[found.indices[i]];
        if (beside <= tw_side_length(&job->targets, window->target))
            tw_search_lower(&sink->bounds[window->pattern->query],
                            (int32_t)(distances[i] + beside));
    }
    checker->count = 0;
    for (int64_t i = 0; i < count; i++)
        if (distances[i] <= tw_search_bound(sink, checker->windows[found.indices[i]].pattern))
            checker->windows[checker->count++] = checker->windows[found.indices[i]];
    return TW_OK;
}

static int64_t cell_of(const tw_search_sink *sink, const tw_search_window *window) {
    return window->pattern->query * sink->matrix_columns + window->target;
}

static tw_status fill_cells(const tw_search_job *job, const tw_search_window *windows,
                            int64_t count, double share) {
    tw_workshop *workshop = job->corpus.workshop;
    const tw_search_sink *sink = &job->sink;
    const int64_t size = sink->distance_size;
    tw_edit_job pass;
    char *cells;
    TW_TRY(run_windows(job, windows, count, false, share, &pass, &count));
    TW_TRY(tw_bring_home(workshop, (size_t)count * sizeof *pass.distances, &pass.distances));
    TW_TRY(tw_take_host(workshop, (size_t)(count * size), &cells));
    for (int64_t i = 0, first = 0; i < count; i++) {
        const bool over = pass.distances[i] == TW_OVER_LIMIT;
        tw_search_write(cells, sink->distance_size, i,
                        over ? pass.spans[i].limit + 1 : (int32_t)pass.distances[i]);
        if (i + 1 < count && cell_of(sink, &windows[i + 1]) == cell_of(sink, &windows[i]) + 1)
            continue;
        TW_TRY(tw_send(workshop, (char *)sink->matrix + cell_of(sink, &windows[first]) * size,
                       cells + first * size, (size_t)((i + 1 - first) * size)));
        first = i + 1;
    }
    return TW_OK;
}

tw_status tw_search_check(tw_search_checker *checker) {
    const tw_search_job *job = checker->job;
    const tw_workshop_mark mark = tw_mark_workshop(job->corpus.workshop);
    double share = checker->span * fmin((double)checker->count / checker->expected, 1);
    checker->span -= share;
    checker->expected = fmax(checker->expected - (double)checker->count, 1);
    if (checker->count && checker->scout) {
        TW_TRY(scout(checker, share));
        share = 0;
    }
    const tw_search_window *windows = checker->windows;
    const bool by_ends = tw_search_lists_ends(&job->sink);
    for (int64_t first = 0, end = 0; first < checker->count; first = end, share = 0) {
        for (int64_t ends = 0; end < checker->count && ends < MOST_ENDS; end++)
            ends += by_ends ? windows[end].last_end - windows[end].first_end + 1 : 0;
        TW_TRY((job->matrix ? fill_cells : report_hits)(job, windows + first, end - first, share));
    }
    tw_release_since(job->corpus.workshop, mark);
    checker->count = checker->ends = 0;
    checker->room = TW_MIN(4 * checker->room, MOST_WINDOWS);
    tw_progress_report(&job->context->progress, 1);
    return tw_unless_cancelled(job->context, TW_OK);
}

tw_cost tw_search_predict_windows(const tw_machine *machine, const tw_search_problem *problem,
                                  tw_device device, double windows, double columns, double limit) {
    const tw_search_job *job = problem->job;
    const bool by_ends = tw_search_lists_ends(&job->sink);
    const bool turned = job->sink.mode == TW_EDIT_GLOBAL && problem->rows > columns;
    const double checks =
        ceil(fmax(windows / MOST_WINDOWS, by_ends ? windows * columns / MOST_ENDS : 0) + 1e-9);
    columns = fmin(columns, TW_MAX_LENGTH);
    const tw_edit_problem each = {.job = &job->corpus.host,
                                  .alphabet = &job->corpus.alphabet,
                                  .pairs = (int64_t)ceil(fmax(windows / checks, 1)),
                                  .rows = turned ? columns : problem->rows,
                                  .columns = turned ? problem->rows : columns,
                                  .limit = limit,
                                  .max_rows = turned ? (int32_t)columns : problem->max_rows,
                                  .max_columns = turned ? problem->max_rows : (int32_t)columns,
                                  .divergence = 0.5};
    tw_cost cost = tw_edit_rough_cost(machine, device, job->context->isa, &each);
    const double ends = by_ends ? windows * columns : 0;
    const double bytes = 4 * ends / checks; /* of margins, which the system maps anew if many */
    const double fresh = bytes * tw_missing(bytes, 3e7);
    const double hertz = machine->cpu.hertz;
    if (device == TW_DEVICE_CPU)
        cost.seconds = checks * (cost.seconds + fresh / machine->cpu.fresh_bytes_per_second +
                                 TW_FIT(11000.0) / hertz) +
                       (TW_FIT(88.7) * windows + TW_FIT(0.0409) * ends) / hertz;
    else
        cost.seconds =
            checks * (TW_FIT(1.35) * cost.seconds + TW_FIT(5.42) * machine->gpu.launch_seconds) +
            (TW_FIT(129.0) * windows + TW_FIT(0.0556) * ends) / hertz;
    return cost;
}

/* Unpacks settled hits, finds their starts, ends and CIGARs, and hands them to the caller. */
#include <stdlib.h>

#include "align/cigar.h"
#include "search/job.h"

enum { PARCEL_HITS = 1 << 17, PARCEL_EDITS = 1 << 23 }; /* of one delivery */

typedef struct {
    int64_t count;
    int64_t *queries, *targets, *distances, *starts, *ends;
    uint8_t *reversed;
} parcel;

int64_t tw_search_target_at(const tw_search_job *job, int64_t place, int64_t near) {
    const tw_search_sink *sink = &job->sink;
    if (sink->mode != TW_EDIT_INFIX)
        return place / 2;
    int64_t low = tw_search_first_place(sink, near) <= place ? near : 0;
    int64_t high = tw_search_first_place(sink, near + 1) > place ? near + 1 : job->targets.count;
    while (high - low > 1) {
        const int64_t middle = (low + high) / 2;
        *(tw_search_first_place(sink, middle) <= place ? &low : &high) = middle;
    }
    return low;
}

/* Takes as many of `count` keys as one delivery has room for. */
static void unpack(const tw_search_job *job, const uint64_t *keys, int64_t count, parcel *hits) {
    const tw_search_sink *sink = &job->sink;
    int64_t target = 0;
    int64_t i = 0;
    for (int64_t edits = 0; i < count && i < PARCEL_HITS && edits < PARCEL_EDITS; i++) {
        int64_t place = (int64_t)(keys[i] >> sink->place_shift & sink->place_mask);
        hits->queries[i] = sink->first_query + (int64_t)(keys[i] >> sink->query_shift);
        hits->distances[i] = tw_search_distance_of(sink, keys[i]);
        hits->targets[i] = target = tw_search_target_at(job, place, target);
        place -= tw_search_first_place(sink, target);
        if (sink->mode == TW_EDIT_INFIX) {
            const int64_t ends = tw_side_length(&job->targets, target) + 1;
            hits->reversed[i] = place >= ends;
            hits->ends[i] = place - hits->reversed[i] * ends;
        } else {
            hits->reversed[i] = (uint8_t)place;
        }
        edits += job->options.cigars ? hits->distances[i] : 0;
    }
    hits->count = i;
}

static int64_t query_place(const tw_search_job *job, const parcel *hits, int64_t i) {
    return tw_search_query_place(job, hits->queries[i], hits->reversed[i]);
}

/* A prefix search gives a prefix hit's end and, backward from its end, an infix hit's start. */
static tw_status find_stretches(const tw_search_job *job, const parcel *hits) {
    tw_workshop *workshop = job->corpus.workshop;
    const tw_edit_mode mode = job->sink.mode;
    for (int64_t i = 0; i < hits->count; i++) {
        hits->starts[i] = 0;
        if (mode != TW_EDIT_INFIX)
            hits->ends[i] = tw_side_length(&job->targets, hits->targets[i]);
    }
    if (mode == TW_EDIT_GLOBAL)
        return TW_OK;
    const size_t count = (size_t)hits->count;
    tw_edit_span *spans;
    TW_TRY(tw_take_host(workshop, count * sizeof *spans, &spans));
    for (int64_t i = 0; i < hits->count; i++)
        spans[i] = (tw_edit_span){.query = query_place(job, hits, i),
                                  .target = tw_side_place(&job->targets, hits->targets[i]),
                                  .m = tw_side_length(&job->queries, hits->queries[i]),
                                  .n = (int32_t)hits->ends[i],
                                  .limit = (int32_t)hits->distances[i]};
    tw_edit_job pass = job->corpus.job;
    pass.mode = TW_EDIT_PREFIX;
    pass.backward = mode == TW_EDIT_INFIX;
    pass.spans = spans;
    pass.count = hits->count;
    pass.share = 0;
    TW_TRY(tw_take(workshop, 2 * count * sizeof(int64_t), &pass.distances));
    pass.ends = pass.distances + count;
    TW_TRY(tw_edit_run_spans(&job->corpus, &pass));
    TW_TRY(tw_fetch(workshop, pass.backward ? hits->starts : hits->ends, pass.ends,
                    count * sizeof(int64_t)));
    for (int64_t i = 0; pass.backward && i < hits->count; i++)
        hits->starts[i] = hits->ends[i] - hits->starts[i];
    return TW_OK;
}

static tw_status find_cigars(const tw_search_job *job, const parcel *hits, double share,
                             tw_strings *cigars) {
    tw_align_task *tasks;
    TW_TRY(tw_take_host(job->corpus.workshop, (size_t)hits->count * sizeof *tasks, &tasks));
    for (int64_t i = 0; i < hits->count; i++)
        tasks[i] = (tw_align_task){.query = query_place(job, hits, i),
                                   .target = tw_side_place(&job->targets, hits->targets[i]) +
                                             hits->starts[i],
                                   .m = tw_side_length(&job->queries, hits->queries[i]),
                                   .n = (int32_t)(hits->ends[i] - hits->starts[i]),
                                   .distance = (int32_t)hits->distances[i]};
    const tw_align_problem problem = tw_align_describe(&job->corpus, tasks, hits->count);
    return tw_align_cigars(&problem, share, cigars);
}

static tw_status hand_over(tw_search_job *job, const parcel *own, double share) {
    const bool starts = job->options.starts || job->options.cigars;
    tw_hits hits = {own->count,
                    own->queries,
                    own->targets,
                    own->distances,
                    own->reversed,
                    starts ? own->starts : NULL,
                    starts || job->sink.mode == TW_EDIT_INFIX ? own->ends : NULL,
                    {0}};
    if (starts)
        TW_TRY(find_stretches(job, own));
    tw_status status = job->options.cigars ? find_cigars(job, own, share, &hits.cigars) : TW_OK;
    job->standing->hits += status == TW_OK ? hits.count : 0;
    if (status == TW_OK && job->callback(job->user, &hits))
        status = TW_FAIL(job->context, TW_CANCELLED, "cancelled");
    free((void *)hits.cigars.symbols);
    free((void *)hits.cigars.offsets);
    return status;
}

tw_status tw_search_deliver(tw_search_job *job, int64_t count, double share) {
    tw_workshop *workshop = job->corpus.workshop;
    const int64_t room = TW_MIN(count, PARCEL_HITS);
    int64_t *arrays;
    TW_TRY(tw_take_host(workshop, (size_t)room * (5 * sizeof(int64_t) + 1), &arrays));
    parcel hits = {0,
                   arrays,
                   arrays + room,
                   arrays + 2 * room,
                   arrays + 3 * room,
                   arrays + 4 * room,
                   (uint8_t *)(arrays + 5 * room)};
    int64_t done = TW_MIN(job->repeated, count);
    for (job->repeated -= done; done < count; done += hits.count) {
        const tw_workshop_mark mark = tw_mark_workshop(workshop);
        unpack(job, job->sink.hits.keys + done, count - done, &hits);
        TW_TRY(hand_over(job, &hits, share * (double)hits.count / (double)count));
        tw_release_since(workshop, mark);
        tw_join_steps(job->context);
        tw_progress_report(&job->context->progress, 1);
        TW_TRY(tw_unless_cancelled(job->context, TW_OK));
    }
    return TW_OK;
}

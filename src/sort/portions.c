/* Short segments go to the GPU whole, as many as fit. A long one is sorted in runs that fit, which
 * are then merged, on the GPU too: for each stretch of the output, the host finds and gathers what
 * each run gives to it, in the order of the runs, and a stable sort of that is the stretch. */
#include "sort/portions.h"

#include <math.h>
#include <stdlib.h>

#include "primitive/values.h"
#include "sort/variants.h"

enum { MOST_RUNS = 64, SHORTEST_RUN = 256, FIXED_BYTES = 1 << 15 };

/* Part of a job, whose `run` keys make an item, or else whose segments do. */
typedef struct {
    tw_sort_job job;
    int64_t origin; /* of indices: the place of the first key in the caller's array */
    int64_t run;
} stretch;

/* With the spare arrays. */
static double key_bytes(const tw_sort_job *job) {
    return 2 * (tw_type_size(job->type) + job->value_size) + (job->segments.offsets ? 24 : 8);
}

static tw_sort_job part_of(tw_sort_job job, int64_t first, int64_t end) {
    job.keys = tw_past(job.keys, first * tw_type_size(job.type));
    job.sorted = tw_past(job.sorted, first * tw_type_size(job.type));
    job.values = tw_past(job.values, first * job.value_size);
    job.sorted_values = tw_past(job.sorted_values, first * job.value_size);
    job.count = end - first;
    job.segments = (tw_segments){0};
    return job;
}

static int64_t start_of(const stretch *all, int64_t item) {
    return all->run ? TW_MIN(item * all->run, all->job.count) : all->job.segments.offsets[item];
}

static double bytes_of_items(const void *untyped, int64_t first, int64_t end) {
    const stretch *all = untyped;
    return FIXED_BYTES + (double)(start_of(all, end) - start_of(all, first)) * key_bytes(&all->job);
}

/* Runs that are sorted together are also sorted each alone, and keep the order of equal keys. */
static tw_status sort_items(void *untyped, tw_portion *portion) {
    const stretch *all = untyped;
    const int64_t first = start_of(all, portion->first);
    tw_sort_job job = part_of(all->job, first, start_of(all, portion->end));
    if (!job.count)
        return TW_OK;
    TW_TRY(tw_cut_segments(portion->context, all->job.segments, first, first + job.count,
                           &job.segments));
    const bool indices = job.value_size && !job.values;
    const tw_call call = tw_sort_call(&job, TW_MEMORY_HOST, indices);
    const tw_status status = tw_run_portion(portion, &call);
    free((void *)job.segments.offsets);
    for (int64_t i = 0; indices && status == TW_OK && i < job.count; i++)
        ((int64_t *)job.sorted_values)[i] += all->origin + first;
    return status;
}

/* Where the keys of a rank up to `rank` end, among the sorted ones from `low` up to `high`. */
static int64_t end_of_rank(const tw_sort_job *job, int64_t low, int64_t high, uint64_t rank) {
    const tw_order order = tw_sort_order(job);
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        const tw_value key = tw_get_value(job->keys, tw_type_size(job->type), middle);
        if ((tw_type_size(job->type) == 4 ? tw_sort_rank32(order, key.uint32)
                                          : tw_sort_rank64(order, key.uint64)) <= rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Finds where in each run the first `count` keys of their merge end. The search closes in on the
 * last one's rank, a bit at a time, until only keys of that rank lie between `cuts` and `highs`. */
static void cut_runs(const stretch *all, int runs, int64_t count, int64_t cuts[MOST_RUNS]) {
    int64_t highs[MOST_RUNS];
    int64_t middles[MOST_RUNS];
    for (int r = 0; r < runs; r++) {
        cuts[r] = start_of(all, r);
        highs[r] = start_of(all, r + 1);
    }
    uint64_t rank = 0;
    for (uint64_t bit = UINT64_C(1) << (8 * tw_type_size(all->job.type) - 1); bit; bit /= 2) {
        int64_t below = 0;
        for (int r = 0; r < runs; r++) {
            middles[r] = end_of_rank(&all->job, cuts[r], highs[r], rank + bit - 1);
            below += middles[r] - cuts[r];
        }
        const bool taken = below <= count;
        memcpy(taken ? cuts : highs, middles, (size_t)runs * sizeof *middles);
        count -= taken ? below : 0;
        rank += taken ? bit : 0;
    }
    for (int r = 0; r < runs; r++) {
        const int64_t ties = TW_MIN(highs[r] - cuts[r], count);
        cuts[r] += ties;
        count -= ties;
    }
}

static double bytes_of_keys(const void *untyped, int64_t first, int64_t end) {
    return FIXED_BYTES + (double)(end - first) * key_bytes(&((const stretch *)untyped)->job);
}

static void move(char *to, int64_t place, const char *from, int64_t start, int64_t count,
                 int size) {
    if (size)
        memcpy(to + place * size, from + start * size, (size_t)(count * size));
}

static tw_status merge_runs(void *untyped, tw_portion *portion) {
    const stretch *all = untyped;
    const int runs = (int)TW_CEIL_DIV(all->job.count, all->run);
    int64_t starts[MOST_RUNS];
    int64_t ends[MOST_RUNS];
    int64_t places[MOST_RUNS + 1] = {portion->first};
    cut_runs(all, runs, portion->first, starts);
    cut_runs(all, runs, portion->end, ends);
    for (int r = 0; r < runs; r++)
        places[r + 1] = places[r] + ends[r] - starts[r];
#pragma omp parallel for num_threads(                                                              \
    tw_loop_threads(portion->context, (double)(portion->end - portion->first)))
    for (int r = 0; r < runs; r++) {
        const int64_t count = ends[r] - starts[r];
        const tw_sort_job *whole = &all->job;
        move(whole->sorted, places[r], whole->keys, starts[r], count, tw_type_size(whole->type));
        move(whole->sorted_values, places[r], whole->values, starts[r], count, whole->value_size);
    }
    tw_sort_job job = part_of(all->job, portion->first, portion->end);
    job.keys = job.sorted;
    job.values = job.sorted_values;
    const tw_call call = tw_sort_call(&job, TW_MEMORY_HOST, false);
    const tw_status status = tw_run_portion(portion, &call);
    portion->spoilt = false; /* the runs are as they were */
    return status;
}

/* Each pass writes to the other of two sets of arrays, and the last to the job's. */
static tw_status sort_long(tw_workshop *host, stretch all, tw_device *device, double share) {
    tw_context *context = host->context;
    tw_sort_job *job = &all.job;
    const size_t bytes = (size_t)(job->count * tw_type_size(job->type));
    void *keys[2] = {job->sorted};
    void *values[2] = {job->sorted_values};
    for (int side = job->sorted != NULL; side < 2; side++)
        TW_TRY(tw_take(host, bytes, &keys[side]));
    if (job->value_size)
        TW_TRY(tw_take(host, (size_t)(job->count * job->value_size), &values[1]));
    int merges = 0;
    for (int64_t run = all.run; run < job->count; run *= MOST_RUNS)
        merges++;
    share /= merges + 1;
    job->sorted = keys[merges % 2];
    job->sorted_values = values[merges % 2];
    const tw_portions runs = {&tw_sort_operation, &all, TW_CEIL_DIV(job->count, all.run),
                              bytes_of_items, sort_items};
    TW_TRY(tw_run_portions(context, &runs, device, share));
    for (; merges--; all.run *= MOST_RUNS) {
        job->keys = job->sorted;
        job->values = job->sorted_values;
        job->sorted = keys[merges % 2];
        job->sorted_values = values[merges % 2];
        for (int64_t first = 0; first < job->count; first += all.run * MOST_RUNS) {
            stretch group = {part_of(*job, first, TW_MIN(first + all.run * MOST_RUNS, job->count)),
                             0, all.run};
            const tw_portions merge = {&tw_sort_operation, &group, group.job.count, bytes_of_keys,
                                       merge_runs};
            TW_TRY(tw_run_portions(context, &merge, device,
                                   share * (double)group.job.count / (double)job->count));
            tw_join_steps(context);
        }
    }
    return TW_OK;
}

static tw_status sort_in_portions(tw_workshop *host, const void *untyped, tw_device device) {
    tw_context *context = host->context;
    const tw_sort_job *job = untyped;
    const double fitting = (tw_room_on(context, device) / 2 - FIXED_BYTES) / key_bytes(job);
    /* The whole has not fitted, whatever the room is said to be. */
    const int64_t run = (int64_t)fmax(fmin(fitting, (double)job->count / 2), SHORTEST_RUN);
    const int64_t whole[] = {0, job->count};
    const int64_t *offsets = job->segments.offsets ? job->segments.offsets : whole;
    const int64_t *last = offsets + tw_segment_count(job->segments);
    for (const int64_t *end = offsets; offsets < last; offsets = end) {
        while (end < last && end[1] - end[0] <= run)
            end++;
        const bool is_long = end == offsets;
        end += is_long;
        const double share = (double)(*end - *offsets) / (double)job->count;
        stretch all = {*job, 0, 0};
        if (is_long) {
            const tw_workshop_mark mark = tw_mark_workshop(host);
            all = (stretch){part_of(*job, *offsets, *end), *offsets, run};
            TW_TRY(sort_long(host, all, &device, share));
            tw_release_since(host, mark);
        } else {
            all.job.segments = (tw_segments){offsets, end - offsets};
            const tw_portions segments = {&tw_sort_operation, &all, end - offsets, bytes_of_items,
                                          sort_items};
            TW_TRY(tw_run_portions(context, &segments, &device, share));
        }
        tw_join_steps(context);
    }
    return TW_OK;
}

tw_call tw_sort_call(tw_sort_job *job, tw_memory memory, bool indices) {
    const int64_t count = job->count;
    const int key_size = tw_type_size(job->type);
    const bool carries = job->value_size;
    const int value_size = carries ? job->value_size : 1;
    return (tw_call){
        &tw_sort_operation,
        job,
        memory,
        {{"the keys", &job->keys, key_size, count, .required = true},
         {"the sorted keys", &job->sorted, key_size, count, .required = !carries, .output = true,
          .may_be = &job->keys},
         {"the values", &job->values, value_size, count, .required = carries && !indices},
         {indices ? "the indices" : "the sorted values", &job->sorted_values, value_size, count,
          .required = carries, .output = true, .may_be = indices ? NULL : &job->values},
         tw_offsets_array(&job->segments)},
        .bytes = 2 * (double)count * (key_size + job->value_size),
        .in_portions = sort_in_portions};
}

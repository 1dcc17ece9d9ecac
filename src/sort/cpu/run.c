/* A sort on the CPU: its threads, its scratch, and the walk over its segments. */
#include <stdlib.h>
#include <sys/mman.h>

#include "sort/cpu/segment.h"
#include "sort/variants.h"

enum {
    HUGE_PAGE = 1 << 21,
    PARTS_PER_THREAD = 8,
    TASKS_PER_THREAD = 32,
    LONGEST_TASK = 1 << 20, /* keys, between two reports of progress */
};

typedef struct {
    tw_team team;
    char *scratch;
    int scratch_size; /* for each key */
} sorting;

/* A segment, and as many of those after it that start before `end` as fit in a stretch. */
static tw_stretch stretch_from(const tw_sort_job *job, int64_t segment, int64_t end) {
    if (!job->segments.offsets)
        return (tw_stretch){0, job->count, 1, NULL};
    const int64_t *offsets = job->segments.offsets + segment;
    const int64_t most = offsets[0] + TW_SORT_LONGEST_STRETCH;
    int64_t taken = 1;
    while (offsets[taken] < end && offsets[taken + 1] <= most)
        taken++;
    return (tw_stretch){offsets[0], offsets[taken] - offsets[0], taken, offsets};
}

/* Takes the segments that start in a part. They use the same scratch in turn, that of the part's
 * own keys, so that short ones touch little of it. */
static void sort_segments(sorting *s, int parts, int part) {
    if (tw_progress_cancelled(s->team.progress))
        return;
    const tw_sort_job *job = s->team.job;
    const int64_t first = tw_part_start(job->count, parts, part);
    const int64_t end = tw_part_start(job->count, parts, part + 1);
    int64_t segment = first ? tw_segment_at(job->segments, first - 1) + 1 : 0;
    int64_t start = tw_segment_start(job->segments, job->count, segment);
    /* Each part is a word further on, which leaves room to align it. */
    char *scratch = s->scratch ? s->scratch + (start * s->scratch_size / 8 + part) * 8 : NULL;
    for (int64_t unreported = 0, count; start < end; start += count) {
        const tw_stretch stretch = stretch_from(job, segment, end);
        segment += stretch.segments;
        count = stretch.count;
        if (job->value_size && count)
            tw_sort_by_tags(&s->team, stretch, scratch);
        else if (count > 1)
            tw_sort_keys(&s->team, stretch, scratch);
        unreported += count <= s->team.task_length ? count : 0; /* longer ones report themselves */
        if (unreported >= TW_SORT_LEAST_PART) {
            if (!tw_team_advance(&s->team, unreported))
                return;
            unreported = 0;
        }
    }
}

/* Nothing is touched here: the threads fault in the pages that they need. Those are huge
 * where use will be `dense`. */
static char *allocate(size_t bytes, bool dense) {
    if (!dense || bytes < 16 * HUGE_PAGE)
        return malloc(bytes);
    bytes = TW_CEIL_DIV(bytes, HUGE_PAGE) * HUGE_PAGE;
    char *memory = aligned_alloc(HUGE_PAGE, bytes);
#ifdef MADV_HUGEPAGE
    if (memory)
        madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return memory;
}

/* Returns false if memory runs out, with the input as it was. It leaves tasks running: a thread
 * that waited for them here would sleep through the pieces of another's long segment. */
static bool start_sorting(sorting *s) {
    const tw_sort_job *job = s->team.job;
    const int parts = job->segments.offsets ? tw_team_parts(&s->team, job->count) : 1;
    if (job->value_size)
        s->scratch_size = tw_tag_scratch_size(job);
    else if (tw_copy_keys(&s->team))
        s->scratch_size = tw_type_size(job->type);
    if (s->scratch_size) {
        const int64_t bytes = job->count * s->scratch_size + 8 * parts;
        const bool long_segments = bytes / tw_segment_count(job->segments) > HUGE_PAGE;
        s->scratch = allocate((size_t)bytes, job->value_size && long_segments);
        if (!s->scratch)
            return false;
    }
    for (int part = 1; part < parts; part++) {
#pragma omp task if (s->team.threads > 1)
        sort_segments(s, parts, part);
    }
    sort_segments(s, parts, 0);
    return true;
}

tw_status tw_sort_run_quicksort(tw_context *context, const void *problem, const tw_plan *plan) {
#define BOTH_SIZES(name, isa) [isa] = {&tw_sort_kernels32_##name, &tw_sort_kernels64_##name},
    static const tw_sort_kernels *const kernels[TW_ISA_COUNT][2] = {TW_FOR_EACH_ISA(BOTH_SIZES)};
    const tw_sort_job *job = problem;
    const int threads = plan->cost.threads;
    sorting s = {.team = {job, kernels[plan->variant->isa][tw_type_size(job->type) == 8],
                          kernels[plan->variant->isa][1], threads, LONGEST_TASK, LONGEST_TASK,
                          &context->progress, 0}};
    bool allocated = false;
    if (threads == 1) {
        allocated = start_sorting(&s);
    } else {
        const int64_t share = job->count / threads;
        s.team.part_length = TW_CLAMP(share / PARTS_PER_THREAD, TW_SORT_LEAST_PART, LONGEST_TASK);
        s.team.task_length =
            TW_CLAMP(share / TASKS_PER_THREAD, TW_SORT_LEAST_PART / 2, LONGEST_TASK);
#pragma omp parallel num_threads(threads)
#pragma omp master
        allocated = start_sorting(&s);
    }
    free(s.scratch);
    return allocated ? TW_OK : TW_OUT_OF_MEMORY(context);
}

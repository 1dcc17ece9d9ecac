/* A portion does not know where its results go until all before it are counted. So it leaves them
 * at its own place in spare arrays, from which they are joined in the end. */
#include "compact/portions.h"

#include <string.h>

#include "compact/variants.h"

enum { CHUNK = 1024 }; /* the inputs of an item */

/* Of the portion that starts with an item. */
typedef struct {
    int64_t count, kept;
} outcome;

typedef struct {
    tw_compact_job spare;
    outcome *outcomes;
} compaction;

static double input_bytes(const tw_compact_job *job) {
    const int size = tw_type_size(job->type);
    return size * !!job->input + !!job->mask + size * !!job->values + 8 * !!job->indices + 0.1;
}

static double bytes_of(const void *untyped, int64_t first, int64_t end) {
    return (double)((end - first + 1) * CHUNK) * input_bytes(&((const compaction *)untyped)->spare);
}

static tw_status compact_some(void *untyped, tw_portion *portion) {
    const compaction *all = untyped;
    tw_compact_job job = all->spare;
    outcome *own = &all->outcomes[portion->first];
    const int64_t first = portion->first * CHUNK;
    const int size = tw_type_size(job.type);
    job.input = tw_past(job.input, first * size);
    job.mask = tw_past(job.mask, first);
    job.values = tw_past(job.values, first * size);
    job.indices = tw_past(job.indices, first * (int64_t)sizeof *job.indices);
    job.count = own->count = TW_MIN(portion->end * CHUNK, job.count) - first;
    job.kept = &own->kept;
    const tw_call call = tw_compact_call(&job, TW_MEMORY_HOST);
    return tw_run_portion(portion, &call);
}

/* Moves what the portions kept, or the rest, to the job's arrays. Returns where that ends. */
static int64_t join(tw_context *context, const tw_compact_job *job, const compaction *all,
                    bool kept, int64_t place) {
    const int size = tw_type_size(job->type);
    for (int64_t first = 0; first < job->count; first += all->outcomes[first / CHUNK].count) {
        const outcome own = all->outcomes[first / CHUNK];
        const int64_t from = kept ? first : first + own.kept;
        const int64_t count = kept ? own.kept : own.count - own.kept;
#pragma omp parallel for num_threads(tw_loop_threads(context, (double)count))
        for (int64_t start = 0; start < count; start += CHUNK) {
            const int64_t end = TW_MIN(start + CHUNK, count);
            if (job->values)
                memcpy(tw_past(job->values, (place + start) * size),
                       tw_past(all->spare.values, (from + start) * size),
                       (size_t)((end - start) * size));
            for (int64_t i = start; job->indices && i < end; i++)
                job->indices[place + i] = first + all->spare.indices[from + i];
        }
        place += count;
    }
    return place;
}

static tw_status compact_in_portions(tw_workshop *host, const void *untyped, tw_device device) {
    const tw_compact_job *job = untyped;
    const int64_t chunks = TW_CEIL_DIV(job->count, CHUNK);
    compaction all = {*job, NULL};
    TW_TRY(tw_take(host, (size_t)chunks * sizeof *all.outcomes, &all.outcomes));
    if (job->values)
        TW_TRY(tw_take(host, (size_t)(job->count * tw_type_size(job->type)), &all.spare.values));
    if (job->indices)
        TW_TRY(tw_take(host, (size_t)job->count * sizeof *job->indices, &all.spare.indices));
    const tw_portions portions = {&tw_compact_operation, &all, chunks, bytes_of, compact_some};
    TW_TRY(tw_run_portions(host->context, &portions, &device, 1));
    *job->kept = join(host->context, job, &all, true, 0);
    if (job->partition)
        join(host->context, job, &all, false, *job->kept);
    return TW_OK;
}

tw_call tw_compact_call(tw_compact_job *job, tw_memory memory) {
    const bool masked = job->keep == TW_KEEP_MASK;
    const int size = tw_type_size(job->type);
    const int64_t count = job->count;
    const int64_t *filled = job->partition ? NULL : job->kept;
    return (tw_call){
        &tw_compact_operation,
        job,
        memory,
        {{"the inputs", &job->input, size, count, .required = !masked || job->values},
         {"the bytes of the mask", &job->mask, 1, count, .required = masked},
         {"the bytes for the count", &job->kept, sizeof(int64_t), 1, .required = true,
          .output = true},
         {"the values", &job->values, size, count, .output = true, .filled = filled},
         {"the indices", &job->indices, sizeof(int64_t), count, .output = true, .filled = filled}},
        .bytes = (double)count * input_bytes(job),
        .in_portions = compact_in_portions};
}

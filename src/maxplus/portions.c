/* A portion is some rows of a and c. If b is too large to go with them, the product is taken in
 * bands of its columns. */
#include "maxplus/portions.h"

#include <math.h>
#include <string.h>

#include "maxplus/variants.h"

static double bytes_of(const void *untyped, int64_t first, int64_t end) {
    const tw_maxplus_job *job = untyped;
    const int64_t entries = (end - first) * (job->depth + job->columns) + job->depth * job->columns;
    return (double)(entries * tw_type_size(job->type)) + 64;
}

static tw_status multiply_rows(void *untyped, tw_portion *portion) {
    tw_maxplus_job job = *(const tw_maxplus_job *)untyped;
    const int size = tw_type_size(job.type);
    job.a = tw_past(job.a, portion->first * job.depth * size);
    job.c = tw_past(job.c, portion->first * job.columns * size);
    job.rows = portion->end - portion->first;
    const tw_call call = tw_maxplus_call(&job, TW_MEMORY_HOST);
    return tw_run_portion(portion, &call);
}

static void copy_rows(char *to, int64_t to_pitch, const char *from, int64_t from_pitch,
                      int64_t rows) {
    for (int64_t row = 0; row < rows; row++)
        memcpy(to + row * to_pitch, from + row * from_pitch, (size_t)TW_MIN(to_pitch, from_pitch));
}

static tw_status multiply_in_portions(tw_workshop *host, const void *untyped, tw_device device) {
    const tw_maxplus_job *job = untyped;
    const int size = tw_type_size(job->type);
    const double fitting = tw_room_on(host->context, device) / 4 / size / (double)(job->depth + 1);
    tw_maxplus_job band = *job;
    const tw_portions portions = {&tw_maxplus_operation, &band, job->rows, bytes_of, multiply_rows};
    if (fitting >= (double)job->columns)
        return tw_run_portions(host->context, &portions, &device, 1);
    const int64_t width = (int64_t)fmax(fitting, 1);
    const int64_t pitch = job->columns * size;
    if (job->b)
        TW_TRY(tw_take(host, (size_t)(job->depth * width * size), &band.b));
    TW_TRY(tw_take(host, (size_t)(job->rows * width * size), &band.c));
    for (int64_t first = 0; first < job->columns; first += width) {
        band.columns = TW_MIN(width, job->columns - first);
        copy_rows((char *)band.b, band.columns * size, tw_past(job->b, first * size), pitch,
                  job->depth);
        TW_TRY(tw_run_portions(host->context, &portions, &device,
                               (double)band.columns / (double)job->columns));
        copy_rows(tw_past(job->c, first * size), pitch, band.c, band.columns * size, job->rows);
        tw_join_steps(host->context);
    }
    return TW_OK;
}

tw_call tw_maxplus_call(tw_maxplus_job *job, tw_memory memory) {
    const int size = tw_type_size(job->type);
    return (tw_call){
        &tw_maxplus_operation,
        job,
        memory,
        {{"the entries of a", &job->a, size, job->rows * job->depth, .required = true},
         {"the entries of b", &job->b, size, job->depth * job->columns, .required = true},
         {"the entries of c", &job->c, size, job->rows * job->columns, .required = true,
          .output = true}},
        .bytes = bytes_of(job, 0, job->rows),
        .in_portions = multiply_in_portions};
}

/* The caller and its twin first take portions in turn, each in half of the room, so that the copies
 * of one overlap the kernels of the other. If either meets trouble, the caller does the rest alone:
 * it has all the room, halves a portion that still does not fit, and in the end turns to the CPU.
 */
#include "tune/portions.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "cuda/gpu.h"
#include "tune/twin.h"

/* In less, portions would be so small that the job crawled. */
static const double least_room = 1 << 16;

typedef struct {
    const tw_portions *portions;
    double start, share; /* of the call's progress */
    double room;         /* for a portion */
    _Atomic int64_t next, done;
    atomic_bool troubled;
} schedule;

typedef struct {
    schedule *all;
    tw_portion portion; /* the last, which has failed unless the status is TW_OK */
    tw_status status;
    atomic_bool ended;
} worker;

static bool is_bounded(const tw_context *context, tw_device device) {
    return device == TW_DEVICE_CUDA || context->rehearses;
}

double tw_room_on(tw_context *context, tw_device device) {
    if (!is_bounded(context, device))
        return INFINITY;
    return (double)(device == TW_DEVICE_CUDA ? tw_gpu_room(context) : context->gpu_budget);
}

bool tw_ran_out(tw_context *context, tw_device device, tw_status status) {
    if (status != TW_ERROR_MEMORY || !is_bounded(context, device))
        return false;
    context->message[0] = '\0';
    return true;
}

/* Where the items from `first` on stop fitting, which may be at once. */
static int64_t end_of_room(const schedule *all, int64_t first, int64_t end) {
    const tw_portions *portions = all->portions;
    int64_t fitting = first;
    for (end++; end - fitting > 1;) {
        const int64_t middle = fitting + (end - fitting) / 2;
        *(portions->bytes(portions->job, first, middle) <= all->room ? &fitting : &end) = middle;
    }
    return fitting;
}

static tw_status run_portion(schedule *all, tw_portion *portion) {
    const tw_portions *portions = all->portions;
    tw_context *context = portion->context;
    const double each = all->share / (double)portions->items;
    const int64_t count = portion->end - portion->first;
    tw_progress_seek(&context->progress, all->start + each * (double)all->done);
    portion->share = each * (double)count;
    const tw_status status = portions->run(portions->job, portion);
    if (count < portions->items)
        tw_join_steps(context);
    TW_TRY(status);
    all->done += count;
    tw_progress_seek(&context->progress, all->start + each * (double)all->done);
    tw_progress_report(&context->progress, 0);
    return tw_unless_cancelled(context, TW_OK);
}

static void take_turns(worker *own) {
    schedule *all = own->all;
    tw_portion *portion = &own->portion;
    while (own->status == TW_OK && !all->troubled) {
        portion->first = all->next;
        portion->end = end_of_room(all, portion->first, all->portions->items);
        if (portion->end == portion->first)
            break;
        if (atomic_compare_exchange_strong(&all->next, &portion->first, portion->end))
            own->status = run_portion(all, portion);
    }
    all->troubled |= own->status != TW_OK;
    own->ended = true;
}

static void *work_as_twin(void *untyped) {
    worker *own = untyped;
    tw_progress_start(&own->portion.context->progress);
    take_turns(own);
    return NULL;
}

/* Whatever is not done is left in the workers, or still in the schedule. */
static void work_together(tw_context *context, schedule *all, worker workers[2]) {
    const uint64_t budget = context->gpu_budget;
    const int threads = context->threads;
    const double room = all->room;
    all->room /= 2;
    context->gpu_budget = (uint64_t)all->room + 1;
    context->threads /= 2;
    context->team = 0;
    tw_context *twin = workers[1].portion.context = tw_ready_twin(context, workers->portion.device);
    pthread_t thread;
    if (twin && pthread_create(&thread, NULL, work_as_twin, &workers[1]) == 0) {
        take_turns(&workers[0]);
        while (context->progress.callback && !workers[1].ended &&
               tw_progress_report(&context->progress, 0))
            nanosleep(&(struct timespec){0, 100000}, NULL);
        pthread_join(thread, NULL);
        tw_adopt_steps(context, twin);
    }
    all->room = room;
    context->gpu_budget = budget;
    context->threads = threads;
}

static tw_status work_alone(tw_context *context, schedule *all, tw_device *device, int64_t first,
                            int64_t end) {
    char warning[TW_MESSAGE_SIZE];
    strcpy(warning, context->message); /* NOLINT(*insecureAPI.strcpy): they have one size */
    for (int64_t most = end - first; first < end;) {
        const int64_t last = TW_MIN(first + most, end);
        const int64_t fitting = is_bounded(context, *device) ? end_of_room(all, first, last) : end;
        tw_portion portion = {context, *device, first, .end = TW_MAX(fitting, first + 1)};
        const tw_status status = run_portion(all, &portion);
        if (status == TW_OK) {
            first = portion.end;
            most += most < end ? most / 4 + 1 : 0;
        } else if (!portion.spoilt && portion.end - first > 1 &&
                   tw_ran_out(context, *device, status)) {
            most = (portion.end - first) / 2;
            tw_set_message(context, "%s", warning);
        } else if (!portion.spoilt && *device == TW_DEVICE_CUDA &&
                   tw_falls_back(context, all->portions->operation, status)) {
            *device = TW_DEVICE_CPU;
        } else {
            return status;
        }
    }
    return TW_OK;
}

static tw_status work_in_portions(tw_context *context, schedule *all, tw_device *device) {
    worker workers[] = {{all, {context, *device, .first = 0}, .status = TW_OK},
                        {all, {NULL, *device, .first = 0}, .status = TW_OK}};
    char warning[TW_MESSAGE_SIZE];
    strcpy(warning, context->message); /* NOLINT(*insecureAPI.strcpy) */
    if (context->threads > 1 && all->portions->bytes(all->portions->job, 0, 1) <= all->room / 2)
        work_together(context, all, workers);
    TW_TRY(tw_unless_cancelled(context, TW_OK));
    for (const worker *each = workers; each < workers + TW_COUNT(workers); each++)
        if (each->portion.spoilt)
            return TW_FAIL(context, each->status, "%s", each->portion.context->message);
    tw_set_message(context, "%s", warning);
    for (const worker *each = workers; each < workers + TW_COUNT(workers); each++)
        if (each->status != TW_OK)
            TW_TRY(work_alone(context, all, device, each->portion.first, each->portion.end));
    return work_alone(context, all, device, all->next, all->portions->items);
}

tw_status tw_run_portions(tw_context *context, const tw_portions *portions, tw_device *device,
                          double share) {
    const tw_progress *progress = &context->progress;
    schedule all = {portions, progress->span_start + progress->span_width, share,
                    .room = tw_room_on(context, *device)};
    bool fits = !is_bounded(context, *device) || !portions->items ||
                portions->bytes(portions->job, 0, portions->items) <= all.room;
    if (!fits && all.room < least_room && *device == TW_DEVICE_CUDA) {
        tw_set_message(context, "out of GPU memory: portions need %.0f bytes, and there are %.0f",
                       least_room, all.room);
        if (!tw_falls_back(context, portions->operation, TW_ERROR_MEMORY))
            return TW_ERROR_MEMORY;
        *device = TW_DEVICE_CPU;
        fits = true;
    }
    return fits ? work_alone(context, &all, device, 0, portions->items)
                : work_in_portions(context, &all, device);
}

tw_status tw_run_whole(tw_context *context, const tw_whole *whole, tw_device device) {
    if (whole->bytes > tw_room_on(context, device))
        return whole->in_portions(context, whole->job, device);
    tw_portion all = {context, device, .share = 1};
    const tw_status status = whole->at_once(whole->job, &all);
    if (all.spoilt || device == TW_DEVICE_CPU)
        return status;
    if (tw_ran_out(context, device, status))
        return whole->in_portions(context, whole->job, device);
    if (!tw_falls_back(context, whole->operation, status))
        return status;
    all.device = TW_DEVICE_CPU;
    return whole->at_once(whole->job, &all);
}

/* For bench/fit.py: predicts the plans that a sweep has timed, on the sweep's machine, with any
 * values for the marked numbers. Each shape's call is made again on a thread of its own, which
 * stops for good when the problem is ready to be planned. No GPU is needed.
 *
 * It is built from a copy of the sources in which the marked numbers are entries of `tw_fitted`,
 * and linked with --wrap=tw_run_parts. */
#include <malloc.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "shapes.h"
#include "tune/constants.h"
#include "tune/planner.h"

enum { PAGE = 4096, LARGE_BLOCK = 1 << 22 };

typedef struct {
    tw_exercise exercise;
    tw_machine machine;
    const tw_parts *parts; /* NULL if the call ended without planning */
    sem_t stopped;
} shape;

static _Thread_local shape *own_shape;

tw_status real_run_parts(tw_context *context, const tw_parts *parts, tw_device device,
                         double share) __asm__("__real_tw_run_parts");
tw_status wrap_run_parts(tw_context *context, const tw_parts *parts, tw_device device,
                         double share) __asm__("__wrap_tw_run_parts");

tw_status wrap_run_parts(tw_context *context, const tw_parts *parts, tw_device device,
                         double share) {
    if (parts->operation != own_shape->exercise.operation)
        return real_run_parts(context, parts, device, share);
    own_shape->parts = parts;
    sem_post(&own_shape->stopped);
    for (;;)
        pause();
}

static void *make_call(void *untyped) {
    own_shape = untyped;
    own_shape->exercise.operation->exercises->run(&own_shape->exercise);
    sem_post(&own_shape->stopped);
    return NULL;
}

/* No predictor reads the data, and those of all shapes would not fit the memory. */
static void release_data(const tw_exercise *exercise) {
    for (int i = 0; i < exercise->block_count; i++) {
        char *start = exercise->blocks[i].start;
        const size_t bytes = malloc_usable_size(start);
        if (bytes > LARGE_BLOCK)
            madvise(start + PAGE - (uintptr_t)start % PAGE, bytes - 2 * PAGE, MADV_DONTNEED);
    }
}

TW_API shape *replay_open(const char *operation, tw_device device, int seed, int index, int count,
                          const double *constants);
TW_API tw_plan *replay_plan(const shape *s, const char *setting);
TW_API void replay_predict(int count, const shape **shapes, const tw_plan **plans, double *seconds);

/* `constants` are those of the sweep's first line. Returns NULL if the shape cannot be replayed. */
shape *replay_open(const char *operation, tw_device device, int seed, int index, int count,
                   const double *constants) {
    shape *s = calloc(1, sizeof *s);
    tw_context *context = tw_create();
    if (!s || !context || tw_set_profile_folder(context, NULL) ||
        tw_set_device(context, TW_DEVICE_CPU, 0) || sem_init(&s->stopped, 0, 0))
        abort();
    s->exercise = shape_of(context, operation_named(operation), device, seed, index, count);
    s->exercise.memory = TW_MEMORY_HOST;
    pthread_t thread;
    if (s->exercise.operation->exercises->draw(&s->exercise) ||
        pthread_create(&thread, NULL, make_call, s))
        abort();
    sem_wait(&s->stopped);
    release_data(&s->exercise);
    for (const tw_constant *constant = tw_constants; constant->name; constant++)
        tw_set_constant(&context->planner->tuning.machine, constant, *constants++);
    context->threads = context->team = (int)constants[0];
    context->isa = (tw_isa)constants[1];
    context->planner->rested = false;
    s->machine = tw_machine_of(context);
    return s->parts ? s : NULL;
}

tw_plan *replay_plan(const shape *s, const char *setting) {
    tw_plan *plan = malloc(sizeof *plan);
    if (!plan || tw_parse_setting(s->exercise.context, s->exercise.operation, setting, plan))
        abort();
    return plan;
}

void replay_predict(int count, const shape **shapes, const tw_plan **plans, double *seconds) {
    for (int i = 0; i < count; i++) {
        const shape *s = shapes[i];
        seconds[i] = 0;
        for (int part = 0; part < s->parts->count; part++) {
            tw_question question = tw_question_of(s->exercise.context, &s->machine, s->parts, part,
                                                  s->exercise.device);
            question.forced = plans[i];
            seconds[i] += tw_choose_plan(&question).cost.seconds;
        }
    }
}

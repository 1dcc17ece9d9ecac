/* Several contexts work at once, each on a thread of its own. */
#include <pthread.h>

#include "core/context.h"
#include "jobs.h"

enum { WORKERS = 6, MOST_JOBS = 16, BYTES = 1 << 19 };

typedef struct {
    int index;
    tw_device device;
    tw_status statuses[MOST_JOBS];
    uint64_t digests[MOST_JOBS];
} worker;

static int job_count;
static pthread_barrier_t start;

/* Every other worker has a budget, and so a twin. Each starts at another job. */
static void *work(void *untyped) {
    worker *own = untyped;
    pthread_barrier_wait(&start);
    tw_context *on = tw_create();
    const tw_status opened = tw_set_device(on, own->device, 0);
    tw_set_threads(on, 1 + own->index % 3);
    tw_set_gpu_memory(on, own->index % 2 ? BYTES / 2 : 0);
    on->rehearses = own->index % 2 && own->device == TW_DEVICE_CPU;
    for (int turn = 0; turn < job_count; turn++) {
        const int j = (turn + own->index) % job_count;
        own->statuses[j] =
            opened ? opened
                   : run_job(&jobs[j], on, (uint64_t)own->index / 2, BYTES, &own->digests[j]);
    }
    tw_destroy(on);
    return NULL;
}

static void contexts_do_not_disturb_each_other(void **state) {
    worker workers[WORKERS];
    pthread_t threads[WORKERS];
    while (jobs[job_count].name)
        job_count++;
    pthread_barrier_init(&start, NULL, WORKERS);
    for (int i = 0; i < WORKERS; i++) {
        workers[i] = (worker){i, .device = context->device};
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < WORKERS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < WORKERS; i++)
        for (int j = 0; j < job_count; j++)
            if (workers[i].statuses[j] ||
                workers[i].digests[j] != right_digest(&jobs[j], (uint64_t)i / 2, BYTES))
                fail_msg("%s on thread %d: status %d", jobs[j].name, i, workers[i].statuses[j]);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(contexts_do_not_disturb_each_other)};
    open_context(argv[argc - 1]);
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}

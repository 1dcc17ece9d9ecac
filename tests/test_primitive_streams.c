/* Scan, compaction and sort on GPU memory, as work on the caller's streams. */
#include <cuda.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <unistd.h>

#include "recipe.h"

enum { COUNT = 500009 };

static const recipe recipes[] = {
    {{"scan", .type = TW_INT32, .exclusive = true}, .spread = UNIFORM},
    {{"scan", .type = TW_FLOAT32}, .spread = UNIFORM},
    {{"scan", .type = TW_FLOAT64}, .cuts = MIXED},
    {{"scan", .type = TW_INT64, .op = TW_SCAN_MAX}, .cuts = SHORT},
    {{"compact", .type = TW_INT32, .keep = TW_KEEP_MASK}, .spread = UNIFORM},
    {{"compact", .type = TW_FLOAT64, .keep = TW_KEEP_LESS, .partition = true}, .indices = true},
    {{"sort", .type = TW_UINT32}, .spread = UNIFORM},
    {{"sort", .type = TW_INT64, .value_size = 4}, .spread = SKEWED},
    {{"sort", .type = TW_FLOAT32}, SPECIAL, .indices = true},
    {{"sort", .type = TW_UINT32}, .cuts = MIXED},
    {{"sort", .type = TW_INT32}, .cuts = TINY},
    {{"sort", .type = TW_FLOAT64}, .cuts = SHORT, .indices = true},
};
enum { RECIPES = TW_COUNT(recipes), STREAMS = 12 };

/* Two answers for each recipe, on different inputs. */
static call answers[RECIPES][2];
static CUstream streams[STREAMS];

static void *driver_function(const char *name) {
    void *function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
    if (!function)
        abort();
    return function;
}

/* The name is expanded before it is quoted, because cuda.h maps names to versioned ones. */
#define QUOTE(name) #name
#define DRIVER(name) ((__typeof__(name) *)driver_function(QUOTE(name)))
#define CUDA(name, ...) assert_int_equal(DRIVER(name)(__VA_ARGS__), CUDA_SUCCESS)

static int set_up(void **state) {
    CUdevice device;
    CUcontext primary;
    CUDA(cuDeviceGet, &device, 0);
    CUDA(cuDevicePrimaryCtxRetain, &primary, device);
    CUDA(cuCtxSetCurrent, primary);
    for (int s = 0; s < STREAMS; s++)
        CUDA(cuStreamCreate, &streams[s], CU_STREAM_NON_BLOCKING);
    for (int r = 0; r < RECIPES; r++)
        for (int seed = 0; seed < 2; seed++)
            answers[r][seed] = draw_answer(&recipes[r], COUNT, (uint64_t)seed);
    assert_ok(tw_set_stream(context, streams[0]));
    return 0;
}

typedef void variant_test(const call *placed, const call answer[2], const char *variant);

/* Runs `test` for each variant that takes the call, after a call that loads its kernels. It finds
 * the inputs of the first answer in place, and the outputs cleared. */
static void for_each_variant(const call answer[2], variant_test *test) {
    const call placed = place_call(answer, TW_MEMORY_GPU);
    int takers = 0;
    const char *variant;
    for (int turn = 0; (variant = force_next_variant(answer->operation, &turn));) {
        write_inputs(&placed, answer);
        if (accepted(run_call(context, &placed))) {
            clear_outputs(&placed);
            test(&placed, answer, variant);
            takers++;
        }
    }
    assert_true(takers > 0);
    remove_call(&placed);
}

static atomic_bool gate_is_open, gate_gave_up;

/* Holds a stream back, for five seconds at most. */
static void CUDA_CB gate(void *unused) {
    for (int waited = 0; waited < 5000 && !gate_is_open; waited++)
        usleep(1000);
    gate_gave_up = !gate_is_open;
}

static void queue_inputs(const call *to, const call *from) {
    for (int a = INPUT; a < OUTPUT; a++)
        if (to->arrays[a])
            CUDA(cuMemcpyDtoDAsync, (CUdeviceptr)to->arrays[a], (CUdeviceptr)from->arrays[a],
                 array_bytes(to, a), streams[0]);
}

/* The inputs change behind the gate, so work that overtakes it gives the wrong answer. */
static void queue_behind_a_gate(const call *placed, const call answer[2], const char *variant) {
    const call later = place_call(&answer[1], TW_MEMORY_GPU);
    queue_inputs(placed, &later); /* the driver's first copy may wait too */
    write_inputs(placed, &answer[0]);
    gate_is_open = false;
    CUDA(cuLaunchHostFunc, streams[0], gate, NULL);
    queue_inputs(placed, &later);
    const tw_status status = run_call(context, placed);
    usleep(2000); /* time to overtake */
    gate_is_open = true;
    assert_ok(status);
    assert_outputs(placed, &answer[1], variant);
    if (gate_gave_up)
        fail_msg("%s %s waited for the stream", placed->operation, variant);
    remove_call(&later);
}

static void calls_join_the_stream_without_waiting(void **state) {
    for (int r = 0; r < RECIPES; r++)
        for_each_variant(answers[r], queue_behind_a_gate);
}

static void a_tiny_compaction_leaves_its_count_on_the_gpu(void **state) {
#define MASKED(mask, values, how_many)                                                             \
    {                                                                                              \
        "compact", TW_INT32, .count = 3, .input = ARRAY(int32_t, (5, 6, 7)),                       \
                             .extra = ARRAY(uint8_t, mask), .output = ARRAY(int32_t, values),      \
                             .kept = &(int64_t){how_many}, .keep = TW_KEEP_MASK                    \
    }
    const call answer[] = {MASKED((0, 1, 0), (6), 1), MASKED((1, 0, 1), (5, 7), 2)};
    for_each_variant(answer, queue_behind_a_gate);
}

static void capture_and_replay(const call *placed, const call answer[2], const char *variant) {
    CUgraph graph;
    CUgraphExec replay;
    CUDA(cuStreamBeginCapture, streams[0], CU_STREAM_CAPTURE_MODE_GLOBAL);
    const tw_status status = run_call(context, placed);
    const CUresult captured = DRIVER(cuStreamEndCapture)(streams[0], &graph);
    assert_ok(status);
    assert_int_equal(captured, CUDA_SUCCESS);
    CUDA(cuGraphInstantiateWithFlags, &replay, graph, 0);
    for (int round = 1; round <= 3; round++) {
        write_inputs(placed, &answer[round % 2]);
        clear_outputs(placed);
        CUDA(cuGraphLaunch, replay, streams[0]);
        assert_outputs(placed, &answer[round % 2], variant);
    }
    CUDA(cuGraphExecDestroy, replay);
    CUDA(cuGraphDestroy, graph);
}

static void captured_calls_replay_on_new_input(void **state) {
    for (int r = 0; r < RECIPES; r++)
        for_each_variant(answers[r], capture_and_replay);
}

/* Each recipe comes to each stream once, and goes round its variants and the planner's choice. */
static void calls_on_many_streams_do_not_disturb_each_other(void **state) {
    enum { CALLS = RECIPES * STREAMS };
    static call placed[CALLS];
    const char *variants[CALLS];
    int turns[RECIPES] = {0};
    for (int i = 0; i < CALLS; i++)
        placed[i] = place_call(&answers[i % RECIPES][i % 2], TW_MEMORY_GPU);
    for (int i = 0; i < CALLS; i++) {
        int *turn = &turns[i % RECIPES];
        assert_ok(tw_set_stream(context, streams[i % STREAMS]));
        do
            variants[i] = force_next_variant(placed[i].operation, turn);
        while (!accepted(run_call(context, &placed[i])) && variants[i]);
        if (!variants[i])
            *turn = 0;
    }
    assert_ok(tw_set_stream(context, streams[0]));
    for (int s = 0; s < STREAMS; s++)
        CUDA(cuStreamSynchronize, streams[s]);
    for (int i = 0; i < CALLS; i++) {
        assert_outputs(&placed[i], &answers[i % RECIPES][i % 2], variants[i]);
        remove_call(&placed[i]);
    }
}

enum { FAULTS = 10 };

static int64_t spoil(int fault, int64_t index, int64_t offset) {
    const uint64_t bits = hash(index);
    const int64_t spoiled[FAULTS] = {offset - 100,            /* starts before the array */
                                     offset + 100,            /* ends after it */
                                     offset * 1000,           /* far after it */
                                     -offset,                 /* negative */
                                     COUNT - offset,          /* falling */
                                     0,                       /* covers nothing */
                                     index % 2 * COUNT,       /* many segments cover everything */
                                     (int64_t)(bits % COUNT), /* overlapping */
                                     bits % 50 ? offset : (int64_t)bits, /* a few are wild */
                                     index % 2 ? INT64_MAX : INT64_MIN}; /* lengths overflow */
    return spoiled[fault];
}

/* A write near an array spoils its guards, and a far access fails the stream. */
static void run_on_bad_offsets(const call *placed, const call answer[2], const char *variant) {
    int64_t *offsets = allocate(array_bytes(answer, OFFSETS));
    call spoiled = *answer;
    spoiled.offsets = offsets;
    for (int fault = 0; fault < FAULTS; fault++) {
        for (int64_t i = 0; i <= answer->segments; i++)
            offsets[i] = spoil(fault, i, answer->offsets[i]);
        write_inputs(placed, &spoiled);
        assert_ok(run_call(context, placed));
        if (DRIVER(cuStreamSynchronize)(streams[0]) != CUDA_SUCCESS)
            fail_msg("%s %s failed on fault %d", placed->operation, variant, fault);
    }
    free(offsets);
    write_inputs(placed, answer);
    assert_ok(run_call(context, placed));
    assert_outputs(placed, answer, variant);
}

static void bad_offsets_touch_nothing_else(void **state) {
    for (int r = 0; r < RECIPES; r++)
        if (recipes[r].cuts != WHOLE)
            for_each_variant(answers[r], run_on_bad_offsets);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_join_the_stream_without_waiting),
        cmocka_unit_test(a_tiny_compaction_leaves_its_count_on_the_gpu),
        cmocka_unit_test(calls_on_many_streams_do_not_disturb_each_other),
        cmocka_unit_test(captured_calls_replay_on_new_input),
        cmocka_unit_test(bad_offsets_touch_nothing_else),
    };
    open_context("cuda");
    alarm(120); /* a kernel that never ends must end the test */
    return close_context(cmocka_run_group_tests(tests, set_up, NULL));
}

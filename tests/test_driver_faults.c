/* Each call of the driver fails in turn, once or from then on, through the library's table. The
 * argument, if any, is a stand-in for the driver. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>

#include "cuda/driver.h"
#include "cuda/gpu.h"
#include "tune/planner.h"

#include "jobs.h"

/* Every argument of the driver is an integer or a pointer, and none of its calls has more. */
typedef uintptr_t word;
#define PARAMETERS                                                                                 \
    word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k
typedef CUresult any_call(PARAMETERS);

static tw_driver real;
static bool stands_in;
static atomic_long patience = LONG_MAX; /* so many calls succeed before one fails */
static bool lasting;
static atomic_long held; /* of what must be given back */

static bool has(const char *name, const char *part) {
    return strstr(name, part);
}

/* What gives something back, or waits, does so even as it fails: there is no other way to do it. */
static CUresult call_or_fail(const char *name, any_call *call, PARAMETERS) {
    const bool takes = has(name, "Alloc") || has(name, "Create") || has(name, "Retain") ||
                       has(name, "Push") || has(name, "LoadData");
    const bool gives = has(name, "Free") || has(name, "Destroy") || has(name, "Release") ||
                       has(name, "Pop") || has(name, "Unload");
    const long left = has(name, "GetErrorString") ? 1 : patience--;
    const bool fails = left == 0 || (left < 0 && lasting);
    const CUresult result =
        !fails || gives || has(name, "Synchronize") ? call(ARGUMENTS) : CUDA_ERROR_UNKNOWN;
    held += takes && result == CUDA_SUCCESS ? 1 : -gives;
    return !fails ? result : has(name, "Alloc") ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_ERROR_UNKNOWN;
}

#define WRAPPER(name)                                                                              \
    static CUresult wrap_##name(PARAMETERS) {                                                      \
        return call_or_fail(#name, (any_call *)(void (*)(void))real.name, ARGUMENTS);              \
    }
TW_DRIVER_FUNCTIONS(WRAPPER)

static void wrap_driver(void) {
    const tw_driver *driver;
    assert_ok(tw_driver_open(context, &driver));
    real = *driver;
#define WRAP(name) ((tw_driver *)driver)->name = (__typeof__(name) *)(void (*)(void))wrap_##name;
    TW_DRIVER_FUNCTIONS(WRAP)
}

/* Its CPU seems so slow that the GPU is worth any job. */
static tw_context *eager_context(uint64_t budget) {
    tw_context *own = tw_create();
    tw_set_profile_folder(own, NULL);
    tw_set_threads(own, 2);
    tw_set_gpu_memory(own, budget);
    own->planner->tuning.machine.cpu.hertz = 1e3;
    own->planner->tuning.machine.cpu.code_pace = 1;
    return own;
}

typedef struct {
    const job *which;
    int64_t bytes;
    uint64_t budget;
    tw_device device;
    bool lasting;
    bool fresh; /* whether each turn has a new context, so that its start and end fail too */
} attempt;

/* Only a job in place, whose inputs may be gone, can fail under TW_DEVICE_AUTO. */
static bool is_clean(attempt how, tw_status status, const char *message, bool right) {
    const bool may_fail = how.device == TW_DEVICE_CUDA || !strcmp(how.which->name, "scan") ||
                          !strcmp(how.which->name, "sort");
    if (status == TW_OK)
        return right && (!message[0] ||
                         (how.device == TW_DEVICE_AUTO && has(message, "the CPU did the work")));
    return may_fail && has(message, "GPU") && (status == TW_ERROR_GPU || status == TW_ERROR_MEMORY);
}

/* Portions repeat the same calls many times, so their later ones are only sampled. */
static void fail_in_turn(attempt how) {
    const uint64_t right = right_digest(how.which, 1, how.bytes);
    const long before = held;
    int messages = 0;
    tw_context *own = NULL;
    for (long turn = 0, left = -1; left < 0; turn += 1 + (how.budget ? turn / 48 : 0)) {
        own = own ? own : eager_context(how.budget);
        if (!how.fresh)
            assert_int_equal(tw_gpu_start(own), TW_OK);
        uint64_t digest = 0;
        lasting = how.lasting;
        patience = turn;
        tw_status status = tw_set_device(own, how.device, 0);
        status = status ? status : run_job(how.which, own, 1, how.bytes, &digest);
        if (!is_clean(how, status, tw_message(own), digest == right) ||
            (status && patience >= 0 && !stands_in))
            fail_msg("%s, device %d, call %ld: status %d, '%s'", how.which->name, how.device, turn,
                     status, tw_message(own));
        messages += tw_message(own)[0] != '\0';
        if (how.fresh) {
            tw_destroy(own);
            own = NULL;
        }
        left = atomic_exchange(&patience, LONG_MAX);
    }
    tw_destroy(own);
    if (held != before ||
        (!messages && (how.lasting || !how.budget))) /* a portion is tried again */
        fail_msg("%s: %ld things leak, after %d messages", how.which->name, held - before,
                 messages);
}

static void from_the_start_to_the_end(void **state) {
    for (int kind = 0; kind < 4; kind++)
        fail_in_turn((attempt){&jobs[1], 1 << 15, 0, kind % 2 ? TW_DEVICE_CUDA : TW_DEVICE_AUTO,
                               kind / 2, true});
}

static void in_every_operation(void **state) {
    for (const job *each = jobs; each->name; each++)
        for (int kind = 0; kind < 4; kind++)
            fail_in_turn((attempt){each, 1 << 15, 0, kind % 2 ? TW_DEVICE_CUDA : TW_DEVICE_AUTO,
                                   kind / 2, false});
}

static void in_portions(void **state) {
    for (const job *each = jobs; each->name; each++)
        for (int kind = 0; kind < 2; kind++)
            fail_in_turn((attempt){each, 1 << 18, 1 << 18, TW_DEVICE_AUTO, kind, false});
}

static void in_staged_copies(void **state) {
    fail_in_turn((attempt){&jobs[1], TW_SMALLEST_STAGED, 0, TW_DEVICE_AUTO, false, true});
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(from_the_start_to_the_end), cmocka_unit_test(in_every_operation),
        cmocka_unit_test(in_portions), cmocka_unit_test(in_staged_copies)};
    stands_in = argc > 1;
    if (stands_in && !dlopen(argv[1], RTLD_NOW))
        return EXIT_FAILURE;
    open_context("cuda");
    wrap_driver();
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}

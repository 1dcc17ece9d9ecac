/* When TW_DEVICE_AUTO turns to the GPU, for an operation that takes the times that it is told. */
#include "tune/planner.h"

#include "support.h"

typedef struct {
    double on_cpu, on_gpu, copies; /* seconds */
} job;

static tw_cost predict_cpu(const tw_machine *machine, tw_isa isa, const void *problem,
                           const tw_setting *setting) {
    return (tw_cost){((const job *)problem)->on_cpu, "issue rate", 1};
}

static tw_cost predict_gpu(const tw_machine *machine, tw_isa isa, const void *problem,
                           const tw_setting *setting) {
    return (tw_cost){((const job *)problem)->on_gpu, "latency", 0};
}

static const tw_variant variants[] = {
    {"cpu", TW_DEVICE_CPU, TW_ISA_PORTABLE, {{0}}, predict_cpu, NULL},
    {"gpu", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{0}}, predict_gpu, NULL},
};
static const tw_operation told = {"told", variants, .variant_count = 2};

static tw_device device_for(tw_context *own, job times) {
    tw_device device;
    assert_int_equal(tw_begin_computation(own, TW_MEMORY_HOST), TW_OK);
    assert_int_equal(tw_choose_device(own, &(tw_parts){&told, 1, &times, 0}, TW_MEMORY_HOST,
                                      times.copies, &device),
                     TW_OK);
    return device;
}

/* Whether a new context tries to start the GPU. If there is none, it quietly takes the CPU. */
static bool tries_gpu(job times, double work_ahead) {
    tw_context *own = tw_create();
    assert_int_equal(tw_set_profile_folder(own, NULL), TW_OK);
    assert_int_equal(tw_set_work_ahead(own, work_ahead), TW_OK);
    const tw_device device = device_for(own, times);
    assert_int_equal(device, own->gpu ? TW_DEVICE_CUDA : TW_DEVICE_CPU);
    assert_string_equal(tw_message(own), "");
    const bool tried = own->gpu || own->gpu_problem[0];
    tw_destroy(own);
    return tried;
}

/* Once a test has started the GPU, the process finds it cheaper, so this one comes first. */
static void the_gain_must_repay_the_start_and_the_copies(void **state) {
    assert_false(tries_gpu((job){0.1, 1e-3, 0}, 0));
    assert_false(tries_gpu((job){10, 9.9, 0}, 0));
    assert_false(tries_gpu((job){10, 1, 9}, 0));
    assert_false(tries_gpu((job){0.1, 0.2, 0}, 1000));
    assert_true(tries_gpu((job){0.1, 1e-3, 0}, 10));
    assert_true(tries_gpu((job){10, 1, 1}, 0));
}

static void a_warm_context_weighs_only_the_copies(void **state) {
    const job brief = {1e-3, 1e-4, 1e-4};
    assert_int_equal(device_for(context, brief), TW_DEVICE_CPU);
    assert_null(context->gpu);
    if (!tw_get_info(context)->gpu_name)
        skip();
    assert_int_equal(device_for(context, brief), TW_DEVICE_CUDA);
    assert_int_equal(device_for(context, (job){1e-3, 1e-4, 1e-3}), TW_DEVICE_CPU);
    assert_true(tries_gpu((job){0.1, 1e-3, 0}, 0)); /* another context joins the running GPU */
}

static void sleeping_threads_are_woken_only_for_more_work(void **state) {
    tw_cpu_model cpu = tw_machine_of(context).cpu;
    cpu.threads = cpu.processors = 16;
    cpu.threads_idle = false;
    assert_true(tw_share_among_threads(&cpu, 30e-6, 100).threads > 1);
    cpu.threads_idle = true;
    assert_int_equal(tw_share_among_threads(&cpu, 30e-6, 100).threads, 1);
    assert_int_equal(tw_share_among_threads(&cpu, 1, 100).threads, 16);
    assert_int_equal(tw_share_among_threads(&cpu, 1, 3).threads, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gain_must_repay_the_start_and_the_copies),
        cmocka_unit_test(a_warm_context_weighs_only_the_copies),
        cmocka_unit_test(sleeping_threads_are_woken_only_for_more_work),
    };
    open_context("auto");
    tw_set_profile_folder(context, NULL);
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}

/* Choosing between the CPU and the GPU. */
#include <math.h>

#include "tune/planner.h"

/* What a process pays for its first use of the GPU, against the start alone: it also loads kernels,
 * pins buffers, and ends by closing the GPU. */
static const double whole_start = 1.4;
/* And if it has the GPU running, for a context's own pool, kernels and buffers. */
static const double joining = 0.03;

static double start_seconds(const tw_context *context) {
    return context->planner->tuning.machine.gpu.start_seconds;
}

tw_status tw_set_work_ahead(tw_context *context, double times) {
    TW_TRY(tw_enter(context));
    if (!(times >= 0))
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the work ahead must be 0 or more, not %g",
                       times);
    context->planner->work_ahead = times;
    return TW_OK;
}

/* The part of the start that the call in hand has to repay. */
static double own_start_seconds(const tw_context *context) {
    return start_seconds(context) / (1 + context->planner->work_ahead);
}

static tw_status start_gpu(tw_context *context) {
    const double began = tw_now();
    const bool starts = !context->gpu;
    TW_TRY(tw_gpu_start(context));
    tw_load_gpu_profile(context);
    if (starts) {
        const bool cold = tw_gpu_describe(context)->cold_start_seconds > 0;
        const tw_cost predicted = {start_seconds(context) * (cold ? 1 : joining), "start-up", 0};
        tw_record_step(context, "start the GPU", TW_DEVICE_CUDA, 0, predicted, began);
    }
    return TW_OK;
}

static tw_cost sum_of_plans(tw_context *context, const tw_parts *parts, tw_device device,
                            double good_enough) {
    const tw_machine machine = tw_machine_of(context);
    tw_cost total = {0, "launch", 0};
    for (int i = 0; i < parts->count; i++) {
        tw_question question = tw_question_of(context, &machine, parts, i, device);
        question.good_enough = good_enough / parts->count;
        const tw_cost cost = tw_choose_plan(&question).cost;
        total.bound = cost.seconds > total.seconds ? cost.bound : total.bound;
        total.seconds += cost.seconds;
    }
    return total;
}

/* A result below `good_enough` may be higher than the best. */
static tw_cost cost_on(tw_context *context, const tw_parts *parts, tw_device device,
                       double good_enough) {
    const tw_cost rough = sum_of_plans(context, parts, device, good_enough);
    return rough.seconds < good_enough || parts->count == 1 || good_enough == 0
               ? rough
               : sum_of_plans(context, parts, device, 0);
}

/* Asking the driver takes a while, so a job that the cheaper start is too dear for does not. */
static double opening_seconds(const tw_context *context, double spare_seconds) {
    if (context->gpu)
        return 0;
    const bool joins = spare_seconds > joining * own_start_seconds(context) &&
                       tw_gpu_is_running(context->gpu_index);
    return own_start_seconds(context) * (joins ? joining : whole_start);
}

static void warn_of_cpu(tw_context *context) {
    tw_set_message(context, "%s; the CPU did the work instead", context->message);
}

/* Until it is started, the GPU is known from its profile, or else guessed. So once it is, and the
 * start counts no more, it is weighed again. */
static tw_device cheaper_device(tw_context *context, const tw_parts *parts, double gpu_overhead) {
    if (context->gpu_problem[0])
        return TW_DEVICE_CPU;
    const double least = gpu_overhead + (context->gpu ? 0 : joining * own_start_seconds(context));
    const double spare = cost_on(context, parts, TW_DEVICE_CPU, least).seconds - gpu_overhead;
    if (!context->gpu) {
        const double rest = spare - opening_seconds(context, spare);
        if (rest <= 0 || cost_on(context, parts, TW_DEVICE_CUDA, rest).seconds >= rest)
            return TW_DEVICE_CPU;
        if (start_gpu(context) != TW_OK) {
            if (tw_gpu_is_absent()) /* which is no fault, and deserves no warning */
                context->message[0] = '\0';
            else
                warn_of_cpu(context);
            return TW_DEVICE_CPU;
        }
    }
    return spare > 0 && cost_on(context, parts, TW_DEVICE_CUDA, spare).seconds < spare
               ? TW_DEVICE_CUDA
               : TW_DEVICE_CPU;
}

/* The same, as a step that has the two devices as its candidates. */
static tw_device explained_device(tw_context *context, const tw_parts *parts, double gpu_overhead) {
    const double opening = opening_seconds(context, INFINITY);
    tw_plan devices[] = {{.cost = cost_on(context, parts, TW_DEVICE_CPU, 0)},
                         {.cost = cost_on(context, parts, TW_DEVICE_CUDA, 0)}};
    tw_cost *gpu = &devices[1].cost;
    if (gpu->seconds < TW_MAX(opening, gpu_overhead))
        gpu->bound = opening > gpu_overhead ? "start-up" : "transfer";
    gpu->seconds += opening + TW_MAX(gpu_overhead, 0);
    devices[0].cost.seconds += TW_MAX(-gpu_overhead, 0);
    const tw_device device = cheaper_device(context, parts, gpu_overhead);
    if (context->gpu_problem[0])
        *gpu = (tw_cost){INFINITY, "no GPU", 0};
    tw_record_step(context, "choose the device", device, 0, (tw_cost){0, "", 0}, tw_now());
    tw_record_candidates(context, devices, TW_COUNT(devices));
    return device;
}

tw_status tw_choose_device(tw_context *context, const tw_parts *parts, tw_memory memory,
                           double gpu_overhead, tw_device *device) {
    const tw_plan *forced = tw_forced_plan(context, parts->operation);
    *device = context->device;
    if (forced) {
        if (*device != TW_DEVICE_AUTO && *device != forced->variant->device)
            return TW_FAIL(context, TW_ERROR_UNSUPPORTED, "variant %s is not for the chosen device",
                           forced->variant->name);
        *device = forced->variant->device;
    }
    if (memory == TW_MEMORY_GPU) {
        if (*device == TW_DEVICE_CPU)
            return TW_FAIL(context, TW_ERROR_ARGUMENT, "the CPU cannot work on GPU memory");
        *device = TW_DEVICE_CUDA;
    }
    if (*device == TW_DEVICE_AUTO)
        *device = (tw_explains(context) ? explained_device : cheaper_device)(context, parts,
                                                                             gpu_overhead);
    return *device == TW_DEVICE_CUDA ? start_gpu(context) : TW_OK;
}

bool tw_may_start_gpu(const tw_context *context, const tw_operation *operation) {
    return context->device == TW_DEVICE_AUTO && !context->gpu && !context->gpu_problem[0] &&
           !tw_forced_plan(context, operation);
}

bool tw_falls_back(tw_context *context, const tw_operation *operation, tw_status status) {
    if (context->device != TW_DEVICE_AUTO || tw_forced_plan(context, operation) ||
        (status != TW_ERROR_MEMORY && status != TW_ERROR_GPU))
        return false;
    warn_of_cpu(context);
    return true;
}

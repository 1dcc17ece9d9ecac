#include "tune/planner.h"

#include <math.h>
#include <string.h>

#include "cuda/gpu.h"

static const void *problem_at(const tw_parts *parts, int index) {
    return (const char *)parts->problems + (size_t)index * parts->problem_size;
}

static int forcing_slot(const tw_forcings *forced, const tw_operation *operation) {
    int slot = 0;
    while (slot < forced->count && forced->operations[slot] != operation)
        slot++;
    return slot;
}

void tw_force(tw_context *context, const tw_operation *operation, tw_plan plan) {
    tw_forcings *forced = &context->planner->forced;
    int slot = forcing_slot(forced, operation);
    forced->count = TW_MAX(forced->count, slot + 1);
    forced->operations[slot] = operation;
    forced->plans[slot] = plan;
}

static const tw_plan *forced_plan(const tw_context *context, const tw_operation *operation) {
    const tw_forcings *forced = &context->planner->forced;
    int slot = forcing_slot(forced, operation);
    return slot < forced->count && forced->plans[slot].variant ? &forced->plans[slot] : NULL;
}

static bool agrees(const tw_setting *setting, const tw_setting *forced) {
    for (int p = 0; p < TW_MAX_PARAMETERS; p++)
        if (forced->values[p] && forced->values[p] != setting->values[p])
            return false;
    return true;
}

static tw_plan cheapest_plan(const tw_context *context, const tw_machine *machine,
                             const tw_operation *operation, tw_device device, const void *problem,
                             const tw_plan *forced) {
    tw_plan best = {.cost.seconds = INFINITY};
    for (int v = 0; v < operation->variant_count; v++) {
        const tw_variant *variant = &operation->variants[v];
        if (variant->device != device || variant->isa > context->isa ||
            (forced && variant != forced->variant))
            continue;
        tw_setting setting = tw_first_setting(variant);
        do {
            if (forced && !agrees(&setting, &forced->setting))
                continue;
            tw_cost cost = variant->predict(machine, variant->isa, problem, &setting);
            if (cost.seconds < best.cost.seconds)
                best = (tw_plan){variant, setting, cost};
        } while (tw_next_setting(variant, &setting));
    }
    if (forced && forced->cost.threads)
        best.cost.threads = forced->cost.threads;
    return best;
}

tw_plan tw_best_plan(const tw_context *context, const tw_machine *machine,
                     const tw_operation *operation, tw_device device, const void *problem) {
    return cheapest_plan(context, machine, operation, device, problem,
                         forced_plan(context, operation));
}

tw_plan tw_best_plan_among(const tw_context *context, const tw_operation *operation, int count,
                           tw_device device, const void *problem) {
    const tw_machine machine = tw_machine_of(context);
    tw_operation some = *operation;
    some.variant_count = count;
    return cheapest_plan(context, &machine, &some, device, problem, NULL);
}

static double seconds_on(const tw_context *context, const tw_parts *parts, tw_device device) {
    tw_machine machine = tw_machine_of(context);
    double seconds = 0;
    for (int i = 0; i < parts->count; i++)
        seconds += tw_best_plan(context, &machine, parts->operation, device, problem_at(parts, i))
                       .cost.seconds;
    return seconds;
}

static tw_status start_gpu(tw_context *context) {
    if (context->gpu)
        return TW_OK;
    double began = tw_now();
    TW_TRY(tw_gpu_start(context));
    tw_cost predicted = {tw_machine_of(context).gpu.start_seconds, "start-up", 0};
    tw_record_step(context, "start the GPU", TW_DEVICE_CUDA, 0, predicted, began);
    return TW_OK;
}

/* Nothing is known of a GPU before it is started, so it is started only if the CPU would take
 * longer than the start and the copies. The start is then spent, and counts no more. */
static tw_device cheaper_device(tw_context *context, const tw_parts *parts, double gpu_overhead) {
    if (context->gpu_problem[0])
        return TW_DEVICE_CPU;
    double cpu_seconds = seconds_on(context, parts, TW_DEVICE_CPU);
    double start_seconds = context->gpu ? 0 : tw_machine_of(context).gpu.start_seconds;
    if (cpu_seconds <= start_seconds + gpu_overhead)
        return TW_DEVICE_CPU;
    if (start_gpu(context) != TW_OK) {
        context->message[0] = '\0'; /* a machine without a GPU deserves no warning */
        return TW_DEVICE_CPU;
    }
    double gpu_seconds = gpu_overhead + seconds_on(context, parts, TW_DEVICE_CUDA);
    return gpu_seconds < cpu_seconds ? TW_DEVICE_CUDA : TW_DEVICE_CPU;
}

tw_status tw_begin_computation(tw_context *context, tw_memory memory) {
    TW_TRY(tw_enter(context));
    context->planner->record_count = 0;
    tw_progress_start(&context->progress);
    if ((unsigned)memory > TW_MEMORY_GPU)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "there is no kind of memory %d", memory);
    return TW_OK;
}

tw_status tw_choose_device(tw_context *context, const tw_parts *parts, tw_memory memory,
                           double gpu_overhead, tw_device *device) {
    const tw_plan *forced = forced_plan(context, parts->operation);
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
        *device = cheaper_device(context, parts, gpu_overhead);
    return *device == TW_DEVICE_CUDA ? start_gpu(context) : TW_OK;
}

bool tw_falls_back(tw_context *context, const tw_operation *operation, tw_status status) {
    if (context->device != TW_DEVICE_AUTO || forced_plan(context, operation) ||
        (status != TW_ERROR_MEMORY && status != TW_ERROR_GPU))
        return false;
    tw_set_message(context, "%s; the CPU did the work instead", context->message);
    return true;
}

static tw_status refuse(tw_context *context, const tw_operation *operation) {
    const tw_plan *forced = forced_plan(context, operation);
    if (!forced)
        return TW_FAIL(context, TW_ERROR_LIMIT, "the job is too large for this device");
    char name[120];
    tw_format_setting(forced->variant, &forced->setting, 0, name, sizeof name);
    return TW_FAIL(context, TW_ERROR_UNSUPPORTED, "variant %s %s", name,
                   forced->variant->isa > context->isa ? "does not run on this CPU"
                                                       : "cannot take input of this size or kind");
}

/* The next free record. If a call has more steps than records, the last one is overwritten. */
static tw_record *new_record(tw_planner *planner) {
    planner->record_count = TW_MIN(planner->record_count + 1, TW_MAX_STEPS);
    return &planner->records[planner->record_count - 1];
}

static tw_status run_step(tw_context *context, const tw_operation *operation, const void *problem,
                          const tw_plan *plan, double share) {
    tw_device device = plan->variant->device;
    tw_progress_next_span(&context->progress, share);
    double began = tw_now();
    TW_TRY(plan->variant->run(context, problem, plan));
    if (device == TW_DEVICE_CUDA)
        TW_TRY(tw_gpu_settle(context));
    TW_TRY(tw_unless_cancelled(context, TW_OK));
    tw_record *record = new_record(context->planner);
    *record = (tw_record){NULL, operation, *plan, device, {0}, tw_now() - began};
    operation->measure(problem, record->sizes);
    return TW_OK;
}

tw_status tw_run_parts(tw_context *context, const tw_parts *parts, tw_device device, double share) {
    const tw_operation *operation = parts->operation;
    tw_machine machine = tw_machine_of(context);
    tw_plan plans[TW_MAX_PARTS];
    double total_seconds = 0;
    const int count = parts->count;
    for (int i = 0; i < count; i++) {
        plans[i] = tw_best_plan(context, &machine, operation, device, problem_at(parts, i));
        if (!plans[i].variant)
            return refuse(context, operation);
        total_seconds += plans[i].cost.seconds;
    }
    for (int i = 0; i < count; i++)
        TW_TRY(run_step(context, operation, problem_at(parts, i), &plans[i],
                        share * plans[i].cost.seconds / total_seconds));
    return TW_OK;
}

tw_status tw_run_inner(tw_context *context, const tw_operation *operation, const void *problem,
                       tw_device device) {
    tw_plan plan =
        tw_best_plan_among(context, operation, operation->variant_count, device, problem);
    if (!plan.variant)
        return TW_FAIL(context, TW_ERROR_LIMIT, "the job is too large for this device");
    if (device == TW_DEVICE_CPU)
        return run_step(context, operation, problem, &plan, 0);
    const int mark = tw_gpu_scratch_mark(context);
    TW_TRY(run_step(context, operation, problem, &plan, 0));
    tw_gpu_scratch_release(context, mark);
    return TW_OK;
}

static bool repeats(const tw_record *a, const tw_record *b) {
    return a->name == b->name && a->device == b->device && a->plan.variant == b->plan.variant &&
           memcmp(&a->plan.setting, &b->plan.setting, sizeof a->plan.setting) == 0;
}

void tw_join_steps(tw_context *context) {
    tw_planner *planner = context->planner;
    int kept = 0;
    for (int i = 0; i < planner->record_count; i++) {
        const tw_record record = planner->records[i];
        tw_record *first = planner->records;
        while (first < planner->records + kept && !repeats(first, &record))
            first++;
        if (first == planner->records + kept) {
            planner->records[kept++] = record;
        } else {
            first->seconds += record.seconds;
            first->plan.cost.seconds += record.plan.cost.seconds;
            first->sizes[0] += record.sizes[0];
        }
    }
    planner->record_count = kept;
}

void tw_record_step(tw_context *context, const char *name, tw_device device, int64_t bytes,
                    tw_cost predicted, double began) {
    *new_record(context->planner) =
        (tw_record){name, NULL, {.cost = predicted}, device, {bytes}, tw_now() - began};
}

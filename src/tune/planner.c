#include "tune/planner.h"

#include <string.h>

/* After this long without work, OpenMP's threads have stopped watching for more. */
static const double spinning_seconds = 2e-3;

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

const tw_plan *tw_forced_plan(const tw_context *context, const tw_operation *operation) {
    const tw_forcings *forced = &context->planner->forced;
    int slot = forcing_slot(forced, operation);
    return slot < forced->count && forced->plans[slot].variant ? &forced->plans[slot] : NULL;
}

tw_question tw_question_of(const tw_context *context, const tw_machine *machine,
                           const tw_parts *parts, int index, tw_device device) {
    const void *problem = (const char *)parts->problems + (size_t)index * parts->problem_size;
    return (tw_question){context, machine, parts->operation,
                         device,  problem, .forced = tw_forced_plan(context, parts->operation)};
}

tw_plan tw_best_plan_among(const tw_context *context, const tw_operation *operation, int count,
                           tw_device device, const void *problem) {
    const tw_machine machine = tw_machine_of(context);
    tw_operation some = *operation;
    some.variant_count = count;
    return tw_choose_plan(&(tw_question){context, &machine, &some, device, .problem = problem});
}

tw_status tw_begin_computation(tw_context *context, tw_memory memory) {
    TW_TRY(tw_enter(context));
    tw_planner *planner = context->planner;
    planner->record_count = planner->candidate_count = 0;
    planner->planning_seconds = 0;
    planner->rested = tw_now() > planner->last_busy + spinning_seconds;
    if (planner->rested)
        context->team = 0;
    tw_load_gpu_profile(context);
    tw_progress_start(&context->progress);
    if ((unsigned)memory > TW_MEMORY_GPU)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "there is no kind of memory %d", memory);
    return TW_OK;
}

static tw_status refuse(tw_context *context, const tw_operation *operation) {
    const tw_plan *forced = tw_forced_plan(context, operation);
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
    context->planner->depth++;
    const tw_status status = plan->variant->run(context, problem, plan);
    context->planner->depth--;
    TW_TRY(status);
    if (device == TW_DEVICE_CUDA)
        TW_TRY(tw_gpu_settle(context));
    TW_TRY(tw_unless_cancelled(context, TW_OK));
    tw_record *record = new_record(context->planner);
    context->planner->last_busy = tw_now();
    *record =
        (tw_record){NULL, operation, *plan, device, .seconds = context->planner->last_busy - began};
    operation->measure(problem, record->sizes);
    return TW_OK;
}

tw_status tw_run_parts(tw_context *context, const tw_parts *parts, tw_device device, double share) {
    const tw_operation *operation = parts->operation;
    tw_planner *planner = context->planner;
    const double began = context->is_timed ? tw_now() : 0;
    const tw_machine machine = tw_machine_of(context);
    tw_plan plans[TW_MAX_PARTS];
    double total_seconds = 0;
    const int count = parts->count;
    for (int i = 0; i < count; i++) {
        const tw_question question = tw_question_of(context, &machine, parts, i, device);
        plans[i] = tw_choose_plan(&question);
        if (!plans[i].variant)
            return refuse(context, operation);
        total_seconds += plans[i].cost.seconds;
    }
    if (context->is_timed && planner->depth == 0)
        planner->planning_seconds += tw_now() - began;
    if (planner->forced.most_seconds > 0 && total_seconds > planner->forced.most_seconds &&
        tw_forced_plan(context, operation))
        return TW_FAIL(context, TW_ERROR_LIMIT, "the variant would take too long");
    for (int i = 0; i < count; i++) {
        const tw_question question = tw_question_of(context, &machine, parts, i, device);
        tw_plan candidates[TW_MAX_CANDIDATES];
        const int listed = tw_explains(context) ? tw_list_candidates(&question, candidates) : 0;
        TW_TRY(run_step(context, operation, question.problem, &plans[i],
                        share * plans[i].cost.seconds / total_seconds));
        tw_record_candidates(context, candidates, listed);
    }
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
    return a->name == b->name && a->device == b->device && tw_is_same_setting(&a->plan, &b->plan);
}

/* Keeps the candidates that both steps have, with the sums of their times. */
static void join_candidates(tw_plan *all, tw_record *first, const tw_record *later) {
    tw_plan *own = all + first->first_candidate;
    const tw_plan *others = all + later->first_candidate;
    int kept = 0;
    for (int i = 0; i < first->candidate_count; i++) {
        tw_plan plan = own[i];
        int j = 0;
        while (j < later->candidate_count && !tw_is_same_setting(&plan, &others[j]))
            j++;
        if (j < later->candidate_count) {
            plan.cost.seconds += others[j].cost.seconds;
            kept = tw_insert_plan(own, kept, TW_MAX_CANDIDATES, &plan);
        }
    }
    first->candidate_count = kept;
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
            if (first->candidate_count && first->operation)
                join_candidates(planner->candidates, first, &record);
        }
    }
    planner->record_count = kept;
}

void tw_adopt_steps(tw_context *context, tw_context *other) {
    for (int i = 0; i < other->planner->record_count; i++) {
        tw_record *record = new_record(context->planner);
        *record = other->planner->records[i];
        record->candidate_count = 0;
    }
    other->planner->record_count = 0;
    tw_join_steps(context);
}

void tw_record_step(tw_context *context, const char *name, tw_device device, int64_t bytes,
                    tw_cost predicted, double began) {
    *new_record(context->planner) =
        (tw_record){name, NULL, {.cost = predicted}, device, {bytes}, .seconds = tw_now() - began};
}

void tw_record_candidates(tw_context *context, const tw_plan *plans, int count) {
    tw_planner *planner = context->planner;
    if (count == 0 || planner->candidate_count + count > TW_CANDIDATE_ROOM)
        return;
    tw_record *record = &planner->records[planner->record_count - 1];
    record->first_candidate = planner->candidate_count;
    record->candidate_count = count;
    memcpy(planner->candidates + planner->candidate_count, plans, (size_t)count * sizeof *plans);
    planner->candidate_count += count;
}

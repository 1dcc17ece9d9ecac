#include "api/catalogue.h"

#include <stdio.h>
#include <string.h>

#include "align/variants.h"
#include "compact/variants.h"
#include "cuda/gpu.h"
#include "edit/variants.h"
#include "maxplus/variants.h"
#include "pairs/variants.h"
#include "scan/variants.h"
#include "search/variants.h"
#include "sort/variants.h"
#include "tune/planner.h"
#include "viterbi/variants.h"

const tw_operation *const tw_operations[] = {&tw_edit_operation,    &tw_align_operation,
                                             &tw_search_operation,  &tw_scan_operation,
                                             &tw_compact_operation, &tw_sort_operation,
                                             &tw_pairs_operation,   &tw_maxplus_operation,
                                             &tw_viterbi_operation, NULL};
_Static_assert(TW_COUNT(tw_operations) <= TW_MAX_OPERATIONS, "each can be forced");

const char tw_gpu_architectures[] = TW_GPU_ARCHITECTURES;

static const char *gpu_obstacle(tw_context *context) {
    if (context->device == TW_DEVICE_CPU)
        return "the device is set to cpu";
    if (tw_gpu_start(context) == TW_OK)
        return NULL;
    memcpy(context->gpu_problem, context->message, sizeof context->gpu_problem);
    context->message[0] = '\0';
    return context->gpu_problem;
}

const char *tw_variant_obstacle(tw_context *context, const tw_variant *variant) {
    if (variant->device == TW_DEVICE_CUDA)
        return gpu_obstacle(context);
    if (context->device == TW_DEVICE_CUDA)
        return "the device is set to cuda";
    return variant->isa > context->isa ? "this CPU lacks the instruction set" : NULL;
}

const tw_variant_info *tw_describe_variant(tw_context *context, const tw_operation *operation,
                                           const tw_variant *variant) {
    tw_format_parameters(variant, context->variant_parameters, sizeof context->variant_parameters);
    context->variant_info = (tw_variant_info){.operation = operation->name,
                                              .name = variant->name,
                                              .parameters = context->variant_parameters,
                                              .device = variant->device,
                                              .available = !tw_variant_obstacle(context, variant)};
    return &context->variant_info;
}

const tw_variant_info *tw_get_variant(tw_context *context, int index) {
    if (!context || index < 0)
        return NULL;
    for (const tw_operation *const *operation = tw_operations; *operation; operation++) {
        if (index < (*operation)->variant_count)
            return tw_describe_variant(context, *operation, &(*operation)->variants[index]);
        index -= (*operation)->variant_count;
    }
    return NULL;
}

tw_status tw_force_variant(tw_context *context, const char *operation, const char *variant) {
    TW_TRY(tw_enter(context));
    const tw_operation *const *found = tw_operations;
    while (*found && !(operation && strcmp((*found)->name, operation) == 0))
        found++;
    if (!*found)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "there is no operation '%s'",
                       operation ? operation : "");
    tw_plan plan = {0};
    if (variant)
        TW_TRY(tw_parse_setting(context, *found, variant, &plan));
    tw_force(context, *found, plan);
    return TW_OK;
}

static const char *unless_empty(const char *text) {
    return text[0] ? text : NULL;
}

const tw_info *tw_get_info(tw_context *context) {
    if (!context)
        return NULL;
    tw_info *info = &context->info;
    *info = (tw_info){.instruction_set = tw_isa_name(context->isa),
                      .threads = context->threads,
                      .gpu_architectures = tw_gpu_architectures,
                      .gpu_problem = gpu_obstacle(context)};
    const tw_tuning *tuning = &context->planner->tuning;
    info->profile_folder = unless_empty(tuning->folder);
    info->cpu_profile = unless_empty(tuning->profiles[0].path);
    info->cpu_profile_problem = unless_empty(tuning->profiles[0].problem);
    if (!info->gpu_problem) {
        tw_load_gpu_profile(context);
        info->gpu_profile = unless_empty(tuning->profiles[1].path);
        info->gpu_profile_problem = unless_empty(tuning->profiles[1].problem);
        const tw_gpu_properties *properties = tw_gpu_describe(context);
        info->gpu_name = properties->name;
        info->gpu_index = context->gpu_index;
        info->gpu_capability = properties->capability;
        info->gpu_multiprocessors = properties->multiprocessors;
        info->gpu_bytes = properties->bytes;
        info->gpu_pool_peak_bytes = tw_gpu_pool_peak(context);
    }
    return info;
}

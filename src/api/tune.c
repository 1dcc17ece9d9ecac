/* Tuning, and looking at its results. */
#include <string.h>

#include "api/catalogue.h"
#include "tune/calibration.h"
#include "tune/constants.h"
#include "tune/planner.h"
#include "tune/timing.h"

static const double default_seconds = 100; /* which leaves a slow machine room to overrun */

/* The devices are the CPU and, if they are two, the GPU. */
static tw_device device_at(int index) {
    return index ? TW_DEVICE_CUDA : TW_DEVICE_CPU;
}

/* What was not measured goes back to its untuned value. */
static void adopt(tw_context *context, tw_device device, const tw_machine *found) {
    tw_tuning *tuning = &context->planner->tuning;
    tw_profile *profile = &tuning->profiles[device == TW_DEVICE_CUDA];
    tw_drop_corrections(&profile->corrections);
    profile->known = 0;
    profile->path[0] = profile->problem[0] = '\0';
    tw_assume_constants(context, device, &tuning->machine);
    for (const tw_constant *constant = tw_constants; constant->name; constant++) {
        const double value = tw_constant_value(found, constant);
        if (constant->device == device && tw_is_plausible(constant, value)) {
            tw_set_constant(&tuning->machine, constant, value);
            profile->known |= tw_bit_of(constant);
        }
    }
}

static tw_status calibrate(tw_context *context, int devices, bool *was_busy) {
    tw_tuning *tuning = &context->planner->tuning;
    tw_machine found = tuning->machine;
    for (const tw_constant *constant = tw_constants; constant->name; constant++)
        if (!constant->reported)
            tw_set_constant(&found, constant, NAN);
    TW_TRY(tw_calibrate_cpu(context, &found.cpu));
    if (devices > 1)
        TW_TRY(tw_calibrate_gpu(context, &found.gpu));
    *was_busy = tw_machine_of(context).cpu.threads > 1 && isnan(found.cpu.thread_seconds);
    found.cpu.code_pace = *was_busy ? NAN : 1; /* from which the exercises move it */
    for (int index = 0; index < devices; index++)
        adopt(context, device_at(index), &found);
    if (devices > 1)
        memcpy(tuning->profiles[0].beside, tuning->profiles[1].device, TW_NAME_SIZE);
    return TW_OK;
}

static tw_status time_shortlists(tw_context *context, int devices, double deadline,
                                 tw_progress *progress) {
    int operations = 0;
    while (tw_operations[operations])
        operations++;
    const int turns = devices * operations;
    for (int turn = 0; turn < turns; turn++) {
        tw_progress_next_span(progress, 1.0 / turns);
        TW_TRY(tw_time_shortlists(context, tw_operations[turn % operations],
                                  device_at(turn / operations),
                                  (deadline - tw_now()) / (turns - turn), progress));
    }
    return TW_OK;
}

/* The exercises are calls of their own, so the caller's progress is kept apart. */
static tw_status exercise(tw_context *context, int devices, const tw_tune_options *options,
                          bool was_busy, double began) {
    tw_progress progress = {.callback = context->progress.callback, .user = context->progress.user};
    tw_progress_start(&progress);
    context->progress.callback = NULL;
    tw_status status = was_busy ? TW_OK : tw_measure_code_pace(context, tw_operations, &progress);
    const double seconds = options->seconds > 0 ? options->seconds : default_seconds;
    if (status == TW_OK && options->thorough)
        status = time_shortlists(context, devices, fmax(began + seconds, tw_now() + seconds / 2),
                                 &progress);
    context->progress.callback = progress.callback;
    tw_forget_steps(context, 0);
    return status;
}

tw_status tw_tune(tw_context *context, const tw_tune_options *options) {
    const double began = tw_now();
    TW_TRY(tw_begin_computation(context, TW_MEMORY_HOST));
    tw_tune_options known = TW_TUNE_OPTIONS_INIT;
    TW_TRY(TW_READ_STRUCT(context, tw_tune_options, seconds, &known, options));
    if (!(known.seconds >= 0 && known.seconds <= 86400))
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the seconds must be from 0 to 86400, not %g",
                       known.seconds);
    const bool saves = context->planner->tuning.folder[0];
    if (saves)
        TW_TRY(tw_prepare_folder(context));
    const int devices = tw_get_info(context)->gpu_name ? 2 : 1;
    bool was_busy;
    TW_TRY(calibrate(context, devices, &was_busy));
    TW_TRY(exercise(context, devices, &known, was_busy, began));
    for (int index = devices - 1; saves && index >= 0; index--)
        TW_TRY(tw_save_profile(context, device_at(index)));
    TW_TRY(tw_enter(context));
    if (was_busy)
        tw_set_message(
            context, "the machine is too busy to measure its threads: tune again when it is idle");
    return TW_OK;
}

tw_status tw_set_profile_folder(tw_context *context, const char *folder) {
    TW_TRY(tw_enter(context));
    if (folder && (!folder[0] || strlen(folder) >= TW_FOLDER_SIZE))
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "a folder's path must have from 1 to %d bytes",
                       TW_FOLDER_SIZE - 1);
    folder = folder ? folder : "";
    memmove(context->planner->tuning.folder, folder, strlen(folder) + 1);
    tw_load_profiles(context);
    return TW_OK;
}

const tw_constant_info *tw_get_constant(tw_context *context, int index) {
    const tw_constant *constant = tw_constants;
    while (constant->name && constant - tw_constants != index)
        constant++;
    if (!context || !constant->name)
        return NULL;
    tw_load_gpu_profile(context);
    const tw_tuning *tuning = &context->planner->tuning;
    const bool of_gpu = constant->device == TW_DEVICE_CUDA;
    const bool measured = tuning->profiles[of_gpu].known & tw_bit_of(constant);
    const char *source = measured ? "measured" : "assumed";
    if (constant->reported && (measured || !of_gpu || context->gpu))
        source = "reported";
    context->constant_info = (tw_constant_info){
        constant->name, constant->device, tw_constant_value(&tuning->machine, constant), source};
    return &context->constant_info;
}

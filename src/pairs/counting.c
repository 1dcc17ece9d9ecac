#include "pairs/counting.h"

#include <stdlib.h>

#include "pairs/tree/build.h"
#include "pairs/variants.h"

static tw_parts parts_of(const tw_pairs_job *job) {
    return (tw_parts){&tw_pairs_operation, tw_all_pairs(job) > 0, job, 0};
}

tw_status tw_choose_counter(tw_context *context, const tw_pairs_job *job, double more_on_gpu,
                            tw_device *device) {
    const tw_parts parts = parts_of(job);
    const double gpu_overhead = more_on_gpu + tw_build_seconds(context, job, TW_DEVICE_CUDA) -
                                tw_build_seconds(context, job, TW_DEVICE_CPU);
    return tw_choose_device(context, &parts, job->memory, gpu_overhead, device);
}

/* Copies of the ledger keep threads apart, as long as they cost little to add up. */
tw_ledger tw_ledger_for(const tw_context *context, const tw_pairs_job *job, tw_device device) {
    const int64_t cheap_size = 1 << 13;
    tw_ledger ledger = {NULL, job->edge_count + 1, TW_MAX(2 * job->patches, 1), 1};
    const int64_t wanted = device == TW_DEVICE_CPU ? context->threads : 32;
    ledger.copies = (int)TW_CLAMP(cheap_size / tw_ledger_size(&ledger), 1, wanted);
    return ledger;
}

tw_status tw_begin_counting(tw_context *context, tw_device device, tw_pairs_job *job,
                            tw_workshop *workshop) {
    TW_TRY(tw_open_workshop(context, device, job->memory, workshop));
    job->continues = false;
    job->ledger = tw_ledger_for(context, job, device);
    job->ledger.totals = calloc((size_t)tw_ledger_size(&job->ledger), sizeof(tw_total));
    if (job->ledger.totals)
        return TW_OK;
    tw_close_workshop(workshop, TW_ERROR_MEMORY);
    return TW_OUT_OF_MEMORY(context);
}

tw_status tw_meet_trees(tw_workshop *workshop, tw_pairs_job *job, double share) {
    const tw_parts parts = parts_of(job);
    TW_TRY(tw_run_parts(workshop->context, &parts, workshop->device, share));
    job->continues = true;
    return TW_OK;
}

tw_status tw_end_counting(tw_workshop *workshop, tw_pairs_job *job, tw_totals *totals,
                          tw_status status) {
    status = tw_close_workshop(workshop, status);
    if (status == TW_OK)
        tw_add_ledger(totals, job);
    free(job->ledger.totals);
    job->ledger.totals = NULL;
    return status;
}

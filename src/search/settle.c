/* Turns a list of hits into results, with the library's sort and compaction on either device. */
#include "compact/variants.h"
#include "search/gpu/sweep.h"
#include "sort/variants.h"

static tw_status trim(tw_workshop *workshop, tw_search_sink *sink, int64_t *count) {
    uint8_t *mask;
    tw_compact_job compaction = {
        .input = sink->hits.keys, .count = *count, .type = TW_UINT64, .keep = TW_KEEP_MASK};
    TW_TRY(tw_take(workshop, (size_t)*count, &mask));
    TW_TRY(tw_take(workshop, (size_t)*count * sizeof(uint64_t), &compaction.values));
    TW_TRY(tw_take(workshop, sizeof *count, &compaction.kept));
    if (workshop->device == TW_DEVICE_CUDA)
        TW_TRY(tw_search_mark_on_gpu(workshop->context, sink, *count, mask));
    for (int64_t i = 0; workshop->device == TW_DEVICE_CPU && i < *count; i++)
        mask[i] = tw_search_keeps(sink, i);
    compaction.mask = mask;
    TW_TRY(tw_run_inner(workshop->context, &tw_compact_operation, &compaction, workshop->device));
    sink->hits.keys = compaction.values;
    return tw_fetch(workshop, count, compaction.kept, sizeof *count);
}

tw_status tw_search_settle(tw_workshop *workshop, tw_search_sink *sink, int64_t *count) {
    if (*count == 0)
        return TW_OK;
    const tw_sort_job sort = {
        .keys = sink->hits.keys, .sorted = sink->hits.keys, .count = *count, .type = TW_UINT64};
    TW_TRY(tw_run_inner(workshop->context, &tw_sort_operation, &sort, workshop->device));
    return tw_search_is_ranked(sink) ? trim(workshop, sink, count) : TW_OK;
}

/* Single values of a scan's arithmetic, on the host. One of 4 bytes has zeros above it. */
#ifndef TW_SCAN_VALUES_H
#define TW_SCAN_VALUES_H

#include "primitive/values.h"
#include "scan/job.h"

static inline uint64_t tw_scan_value_of(const tw_scan_job *job, tw_value item) {
    if (tw_scan_kind_of(job) == TW_SCAN_ADD_FLOATS)
        return (tw_value){.float64 = tw_to_double(job->type, item)}.uint64;
    if (tw_scan_kind_of(job) == TW_SCAN_ADD)
        return item.uint64;
    return tw_type_size(job->type) == 4 ? tw_rank32(tw_scan_order(job), item.uint32)
                                        : tw_rank64(tw_scan_order(job), item.uint64);
}

static inline tw_value tw_scan_item_of(const tw_scan_job *job, uint64_t value) {
    const bool narrow = tw_type_size(job->type) == 4;
    const double sum = (tw_value){value}.float64;
    if (tw_scan_kind_of(job) == TW_SCAN_ADD_FLOATS)
        return isnan(sum) ? (tw_value){narrow ? TW_NAN32 : TW_NAN64}
                          : tw_from_double(job->type, sum);
    if (tw_scan_kind_of(job) == TW_SCAN_ADD)
        return (tw_value){value};
    return (tw_value){narrow ? tw_unrank32(tw_scan_order(job), (uint32_t)value)
                             : tw_unrank64(tw_scan_order(job), value)};
}

/* What adding leaves unchanged. */
static inline uint64_t tw_scan_nothing(const tw_scan_job *job) {
    return tw_scan_kind_of(job) == TW_SCAN_ADD_FLOATS ? (tw_value){.float64 = -0.0}.uint64 : 0;
}

static inline uint64_t tw_scan_add(const tw_scan_job *job, uint64_t a, uint64_t b) {
    if (tw_scan_kind_of(job) == TW_SCAN_ADD_FLOATS)
        return (tw_value){.float64 = (tw_value){a}.float64 + (tw_value){b}.float64}.uint64;
    if (tw_scan_kind_of(job) == TW_SCAN_ADD)
        return tw_type_size(job->type) == 4 ? (uint32_t)(a + b) : a + b;
    return TW_MAX(a, b);
}

#endif

#include "primitive/gpu/cost.h"

#include <math.h>

#include "primitive/gpu/tiles.h"

tw_cost tw_call_cost(const tw_gpu_model *gpu) {
    return (tw_cost){TW_FIT(0.915) * gpu->launch_seconds, "launch", 0};
}

void tw_add_passes(const tw_gpu_model *gpu, tw_passes passes, tw_cost *cost) {
    const double latency = TW_FIT(0.555) * gpu->queue_seconds + passes.waits / gpu->hertz;
    const double issuing = ceil(passes.blocks / gpu->multiprocessors) * passes.busy / gpu->hertz;
    const double cached = TW_FIT(0.303) * (1 - tw_missing(passes.bytes, gpu->cache_bytes));
    const double moving = TW_FIT(1.21) * passes.bytes * (1 - cached) / gpu->memory_bytes_per_second;
    const double work = tw_overlapped(issuing, moving);
    const double seconds = passes.count * (latency + work);
    if (seconds > cost->seconds)
        cost->bound = latency > work ? "latency" : issuing > moving ? "issue rate" : "bandwidth";
    cost->seconds += seconds;
}

void tw_add_single_pass(const tw_gpu_model *gpu, double bytes, int64_t tiles, double busy,
                        double waits, tw_cost *cost) {
    const double trips = tiles == 1 ? 0 : tiles <= TW_TILE_THREADS ? TW_FIT(2.92) : TW_FIT(1.88);
    const double finding = tiles == 1 ? 0 : TW_FIT(2110.0); /* the tiles before it */
    tw_add_passes(
        gpu,
        (tw_passes){1, bytes, (double)tiles, busy + finding, waits + trips * gpu->memory_cycles},
        cost);
}

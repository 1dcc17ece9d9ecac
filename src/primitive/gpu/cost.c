#include "primitive/gpu/cost.h"

#include <math.h>

#include "primitive/gpu/tiles.h"

void tw_add_passes(const tw_gpu_model *gpu, tw_passes passes, tw_cost *cost) {
    const double latency = gpu->queue_seconds + passes.waits / gpu->hertz;
    const double issuing = ceil(passes.blocks / gpu->multiprocessors) * passes.busy / gpu->hertz;
    const double moving = passes.bytes / gpu->memory_bytes_per_second;
    const double work = TW_MAX(issuing, moving);
    const double seconds = passes.count * (latency + work);
    if (seconds > cost->seconds)
        cost->bound = latency > work ? "latency" : issuing > moving ? "issue rate" : "bandwidth";
    cost->seconds += seconds;
}

void tw_add_single_pass(const tw_gpu_model *gpu, double bytes, int64_t tiles, double busy,
                        tw_cost *cost) {
    const double trips = tiles == 1 ? 0 : tiles <= TW_TILE_THREADS ? 2 : 4;
    tw_add_passes(gpu, (tw_passes){1, bytes, (double)tiles, busy + trips * gpu->memory_cycles, 0},
                  cost);
}

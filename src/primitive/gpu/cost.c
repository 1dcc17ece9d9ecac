#include "primitive/gpu/cost.h"

#include <math.h>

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

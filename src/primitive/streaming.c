#include "primitive/streaming.h"

/* The instructions and the traffic overlap, though not fully. */
tw_cost tw_streaming_cost(const tw_cpu_model *cpu, int64_t items, tw_item_work work,
                          const tw_setting *setting) {
    const double read = work.read * (double)items;
    const double written = work.written * (double)items;
    const double bypassing = tw_bypasses(setting) ? written : 0;
    const double stored = written - bypassing;
    const double in_use = read + (work.in_place ? 0 : stored);
    /* A store through the caches first reads its line. The others go through a buffer. */
    const double cached =
        TW_FIT(0.487) * read + stored * cpu->store_cost * (work.in_place ? 0.4 : TW_FIT(0.214));
    const double past =
        bypassing * (TW_FIT(0.286) * cpu->bypass_cost + TW_FIT(0.216)) / cpu->bytes_per_second;
    const double beyond_first = TW_FIT(0.0278) * (read + stored) * tw_missing(in_use, 4e4);
    const double buffering = TW_FIT(0.0701) * bypassing + (bypassing > 0 ? TW_FIT(526.0) : 0);
    const double issuing = (work.cycles * (double)items + buffering) / cpu->hertz;
    const double moving = cached * tw_byte_seconds(cpu, in_use) + past + beyond_first / cpu->hertz;

    /* Blocks go to whichever thread is free, so few are found in its cache. */
    const double shared_issuing = (work.shared_cycles * (double)items + buffering) / cpu->hertz;
    const double shared_moving =
        TW_FIT(0.729) * past +
        (TW_FIT(0.745) * read + TW_FIT(0.915) * stored * cpu->store_cost) *
            (TW_FIT(0.0197) / cpu->cache_bytes_per_second + tw_byte_seconds(cpu, in_use));
    tw_cost cost = tw_share_work(cpu, (tw_work){tw_half_overlapped(issuing, moving),
                                                tw_half_overlapped(shared_issuing, shared_moving),
                                                TW_FIT(0.145) * cpu->thread_seconds,
                                                (double)items / TW_RELAY_BLOCK, TW_FIT(1.3)});
    if (cost.threads > 1) {
        const double far = in_use / (in_use + TW_FIT(0.213) * cpu->cache_bytes * cpu->processors);
        const double all =
            far * (TW_FIT(0.266) * read + TW_FIT(1.53) * stored) + TW_FIT(1.18) * bypassing;
        cost.seconds = tw_overlapped(cost.seconds, all / cpu->all_bytes_per_second);
    }
    if (moving > issuing)
        cost.bound = "bandwidth";
    return cost;
}

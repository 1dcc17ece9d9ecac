/* Hands something from block to block, in order, while threads work on the blocks side by side.
 * Blocks are taken in order and one at a time, so the one waited for is always under way. */
#ifndef TW_PRIMITIVE_RELAY_H
#define TW_PRIMITIVE_RELAY_H

#include "core/parallel.h"

/* Items in a block. They stay in a core's cache from a first look at them to the second. */
enum { TW_RELAY_BLOCK = 1 << 14 };

typedef struct tw_relay {
    _Alignas(TW_CACHE_LINE) _Atomic int64_t turn;
    tw_progress *progress;
} tw_relay;

static inline int64_t tw_block_count(int64_t items) {
    return TW_CEIL_DIV(items, TW_RELAY_BLOCK);
}

static inline int64_t tw_block_end(int64_t block, int64_t items) {
    return TW_MIN((block + 1) * TW_RELAY_BLOCK, items);
}

static inline tw_status tw_relay_run(tw_context *context, tw_relay *relay, int64_t items,
                                     int threads, tw_loop_body *body, const void *shared) {
    atomic_init(&relay->turn, 0);
    relay->progress = &context->progress;
    return tw_parallel_for(context, &(tw_loop){tw_block_count(items), 1, threads, 0, body, shared});
}

/* Returns false if the call is cancelled, since the block's turn may then never come. */
static inline bool tw_relay_wait(tw_relay *relay, int64_t block) {
    for (int spins = 0; atomic_load_explicit(&relay->turn, memory_order_acquire) != block;
         spins += spins < INT32_MAX) {
        if (tw_progress_cancelled(relay->progress))
            return false;
        tw_relax(spins);
    }
    return true;
}

static inline void tw_relay_pass(tw_relay *relay, int64_t block) {
    atomic_store_explicit(&relay->turn, block + 1, memory_order_release);
}

#endif

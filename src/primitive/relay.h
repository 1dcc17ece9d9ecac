/* Lets threads work on blocks side by side in one pass, though each block needs the totals of those
 * before it. A thread posts its block's total, and then collects the ones that it has not yet seen.
 * Blocks are taken in order and posted before any wait, so a thread that waits holds up nobody. */
#ifndef TW_PRIMITIVE_RELAY_H
#define TW_PRIMITIVE_RELAY_H

#include "core/parallel.h"

/* Items in a block. They stay in a core's cache from a first look at them to the second. */
enum { TW_RELAY_BLOCK = 1 << 14 };

typedef struct tw_relay_post {
    tw_value total;
    bool restart; /* a segment starts in the block */
    atomic_bool ready;
} tw_relay_post;

typedef struct tw_relay {
    tw_relay_post *posts;
    tw_progress *progress;
} tw_relay;

static inline int64_t tw_block_count(int64_t items) {
    return TW_CEIL_DIV(items, TW_RELAY_BLOCK);
}

static inline int64_t tw_block_end(int64_t block, int64_t items) {
    return TW_MIN((block + 1) * TW_RELAY_BLOCK, items);
}

/* A loop that gives its body one block at a time. */
static inline tw_loop tw_block_loop(int64_t items, int threads, size_t scratch_bytes,
                                    tw_loop_body *body, const void *shared) {
    return (tw_loop){tw_block_count(items), 1, threads, scratch_bytes, body, shared};
}

/* Runs such a loop, whose body may use `relay`. */
tw_status tw_relay_run(tw_context *context, tw_relay *relay, tw_loop loop);

void tw_relay_send(const tw_relay *relay, int64_t block, tw_value total, bool restart);

/* Waits for a block's post. Returns NULL if the call is cancelled, since it may then never come. */
const tw_relay_post *tw_relay_receive(const tw_relay *relay, int64_t block);

#endif

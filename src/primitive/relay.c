#include "primitive/relay.h"

#include <stdlib.h>

tw_status tw_relay_run(tw_context *context, tw_relay *relay, tw_loop loop) {
    *relay = (tw_relay){calloc((size_t)loop.items + 1, sizeof *relay->posts), &context->progress};
    if (!relay->posts)
        return TW_OUT_OF_MEMORY(context);
    tw_status status = tw_parallel_for(context, &loop);
    free(relay->posts);
    return status;
}

void tw_relay_send(const tw_relay *relay, int64_t block, tw_value total, bool restart) {
    tw_relay_post *post = &relay->posts[block];
    post->total = total;
    post->restart = restart;
    atomic_store_explicit(&post->ready, true, memory_order_release);
}

const tw_relay_post *tw_relay_receive(const tw_relay *relay, int64_t block) {
    const tw_relay_post *post = &relay->posts[block];
    for (int spins = 0; !atomic_load_explicit(&post->ready, memory_order_acquire);
         spins += spins < INT32_MAX) {
        if (tw_progress_cancelled(relay->progress))
            return NULL;
        tw_relax(spins);
    }
    return post;
}

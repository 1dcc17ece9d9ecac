/* A queue of numbered pieces of work, which the warps of a kernel draw from.
 *
 * Tickets go out in order, to warps that are already running, and a warp finishes every ticket that
 * it draws. So a piece may wait for one with a lower number, however blocks are scheduled. The host
 * reads `finished` for progress, and cancels by raising `next` past the last ticket. */
#ifndef TW_CUDA_QUEUE_H
#define TW_CUDA_QUEUE_H

#include <stdint.h>

enum { TW_WARP = 32, TW_MAX_TICKETS = 1 << 30 };

typedef struct tw_gpu_queue {
    uint32_t next;
    uint32_t finished;
} tw_gpu_queue;

#ifdef __CUDACC__
constexpr unsigned whole_warp = ~0U;

/* Calls work(ticket) until the tickets run out. All lanes of a warp come here together. */
template <class Work>
__device__ __forceinline__ void serve_queue(tw_gpu_queue *queue, uint32_t tickets, Work work) {
    const bool leader = threadIdx.x % TW_WARP == 0;
    for (;;) {
        uint32_t ticket = leader ? atomicAdd(&queue->next, 1U) : 0;
        ticket = __shfl_sync(whole_warp, ticket, 0);
        if (ticket >= tickets)
            return;
        work(ticket);
        if (leader)
            atomicAdd(&queue->finished, 1U);
    }
}
#endif

#endif

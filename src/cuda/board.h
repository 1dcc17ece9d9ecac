/* A board on which the blocks of one launch post results for each other.
 *
 * Clearing it would cost a small job as much as its kernel. So each launch has a new epoch, which
 * it writes into every word that it posts, and the counter of tickets wraps to 0 by itself. */
#ifndef TW_CUDA_BOARD_H
#define TW_CUDA_BOARD_H

#include <stdint.h>

typedef struct tw_gpu_board {
    unsigned *tickets; /* two counters, which are 0 before and after a launch */
    uint64_t *words;   /* the epoch is in the top 31 bits; the rest are the kernel's */
    uint32_t epoch;
} tw_gpu_board;

#endif

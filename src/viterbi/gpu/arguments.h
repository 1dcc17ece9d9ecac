/* What the host gives the kernels of Viterbi decoding. A kernel that holds values comes as
 * NAME_narrow, for int32, and NAME_wide, for float64. */
#ifndef TW_VITERBI_GPU_ARGUMENTS_H
#define TW_VITERBI_GPU_ARGUMENTS_H

#include "cuda/queue.h"
#include "viterbi/pieces/piece.h"

enum {
    TW_MATRIX_THREADS = 256,
    TW_CENSUS_ROWS = 32,
    TW_FILL_THREADS = 128,
    TW_FILL_STATES = 8, /* that a thread keeps in registers */
    TW_SCORE_THREADS = 128,
    TW_PIECE_THREADS = 64, /* of the kernels that give a piece a thread */
    TW_MOST_THREADS = 1024,
    TW_QUAD = 4, /* values that a thread moves at once */
};

/* The kernels of cuda-block, as EACH(states, threads that share a state). The largest models would
 * not fit a multiprocessor in float64. */
/* clang-format off */
#define TW_BLOCK_SHAPES(BOTH_TYPES, NARROW)                                                        \
    BOTH_TYPES(16, 2) BOTH_TYPES(32, 1) BOTH_TYPES(64, 1) BOTH_TYPES(96, 2) BOTH_TYPES(128, 2)     \
    NARROW(160, 2) NARROW(192, 2) NARROW(256, 2)
/* clang-format on */

/* A thread keeps so many of its ways in registers, and the rest in shared memory. */
#define TW_KEPT_WAYS(states, sharers) ((states) > 192 ? 88 : (states) / (sharers))
#define TW_BLOCK_SHARED_BYTES(states, sharers)                                                     \
    (((states) - (sharers)*TW_KEPT_WAYS(states, sharers)) * (states) * (int)sizeof(int32_t))

/* The runs of a row in cuda-grid, each of which a warp reads at once. */
TW_SHARED int tw_grid_runs(int pitch) {
    return TW_CEIL_DIV(pitch, TW_WARP * TW_QUAD);
}

typedef struct tw_census_arguments {
    tw_numbers transitions;
    int states;
    int32_t *degrees;
    unsigned long long *highest; /* its rank; infinity stands for a number that is not valid */
} tw_census_arguments;

/* The transitions, raised, in the layouts that a variant needs. */
typedef struct tw_gpu_matrix {
    void *into;   /* [to][from] */
    void *out_of; /* [from][to] */
    /* Without the forbidden ones. Slice s has states 32 s to 32 s + 31, and holds the lines from
     * slices[s] up to slices[s + 1]. A line has one way into each of those states. */
    int32_t *slices;
    uint16_t *sources;
    void *weights;
} tw_gpu_matrix;

/* The pieces that one launch works on, longest first. */
typedef struct tw_wave {
    tw_scores scores;
    tw_paths paths;
    tw_gpu_matrix matrix;
    int pitch; /* the states, rounded up to whole quads */

    tw_piece *pieces;
    int32_t count;
    int32_t rows; /* of all the pieces */
    /* Until a cell has its value, which is at most 0, it holds 1 minus its emission. */
    void *trellis;
    uint32_t *states; /* of the path, for each row */

    /* What single kernels need. */
    int rows_per_warp, lanes_per_row; /* fill */
    bool rows_in_shared;              /* sparse */
    int targets, on_chip;    /* grid: the states of a block, and how many have their column there */
    int step;                /* turn */
    void *current, *product; /* turn: a row for each piece */
} tw_wave;

#endif

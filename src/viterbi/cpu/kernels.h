/* The CPU's kernels, each compiled for every instruction set. */
#ifndef TW_VITERBI_CPU_KERNELS_H
#define TW_VITERBI_CPU_KERNELS_H

#include "viterbi/job.h"
#include "viterbi/pieces/piece.h"

typedef enum tw_cpu_kind { TW_LANES_KIND, TW_ROWS_KIND, TW_PRUNED_KIND, TW_TEAM_KIND } tw_cpu_kind;

/* The most states of a model whose pieces get a lane each. */
enum { TW_LANES_STATES = 32 };

/* The vectors of a stripe: as many independent maxima as keep a core busy. */
enum { TW_STRIPE_VECTORS = 4 };

/* Raised transitions. The states are cut into stripes. A tile has the ways into one stripe from one
 * vector of states, and is left out if all are at the floor. */
typedef struct tw_tiles {
    int stripes;
    int32_t *firsts;  /* for each stripe and one more, its first tile */
    int32_t *sources; /* for each tile, its first state */
    void *tops;       /* [tile][from]: the best way into the stripe */
    void *rows;       /* [tile][from][to] */
    void *columns;    /* for each stripe [to][tile][from] */
} tw_tiles;

typedef struct tw_cpu_work {
    tw_scores scores;
    tw_paths paths;
    tw_tiles tiles;
    bool pruned;
    int team; /* the threads that share each row */
    tw_progress *progress;
    int64_t count; /* of the round's pieces */
    tw_piece *pieces;
} tw_cpu_work;

typedef struct tw_cpu_kernels {
    int pieces; /* that `decode` takes at once */
    /* Returns false if memory runs out. NULL if the kernel has no tiles. */
    bool (*lay_out)(const tw_scores *scores, int threads, tw_progress *progress, tw_tiles *tiles);
    size_t (*trellis_bytes)(int states, int64_t rows);
    void (*decode)(const tw_cpu_work *work, int64_t first_piece, void *trellis);
} tw_cpu_kernels;

#define TW_DECLARE_KERNELS(name, isa)                                                              \
    extern const tw_cpu_kernels tw_viterbi_lanes_##name, tw_viterbi_narrow_##name,                 \
        tw_viterbi_wide_##name;                                                                    \
    /* Writes the scores of all states at some steps. Of scores in float64 it may return the       \
     * caller's own instead. */                                                                    \
    const double *tw_emissions_##name(const tw_scores *scores, int64_t first, int steps,           \
                                      double *room);                                               \
    /* The same for some of a run of numbers. */                                                   \
    const double *tw_scores_of_##name(tw_numbers numbers, int64_t first, int64_t count,            \
                                      double *room);                                               \
    bool tw_are_valid_##name(tw_numbers numbers, int64_t count);                                   \
    /* Given the path's state in each row, finds the rest of what a piece is to find. */           \
    void tw_keep_path_##name(const tw_cpu_work *work, tw_piece *piece, const uint32_t *states);
TW_FOR_EACH_ISA(TW_DECLARE_KERNELS)

/* Reports that the round has got to a row of a piece. False once the call is cancelled. */
static inline bool tw_goes_on(const tw_cpu_work *work, const tw_piece *piece, int row) {
    return !work->progress->callback ||
           tw_progress_report(work->progress,
                              ((double)(piece - work->pieces) + (double)row / piece->rows) /
                                  (double)work->count);
}

#endif

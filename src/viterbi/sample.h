/* For the self-test and the tests: awkward models and observations, and decoding them in guarded
 * arrays. */
#ifndef TW_VITERBI_SAMPLE_H
#define TW_VITERBI_SAMPLE_H

#include "core/common.h"
#include "truewarp.h"

/* Which transitions a model has. */
typedef enum tw_topology {
    TW_TOPOLOGY_DENSE,
    TW_TOPOLOGY_HOLES, /* two in three, at random */
    TW_TOPOLOGY_BANDED,
    TW_TOPOLOGY_HUB, /* a few scattered ones, and all those to and from one state */
    /* Under these, paths need never merge. */
    TW_TOPOLOGY_IDENTITY,
    TW_TOPOLOGY_BLOCKS,
    TW_TOPOLOGY_PERIODIC,
    TW_TOPOLOGY_LEFT_TO_RIGHT,
    TW_TOPOLOGIES
} tw_topology;

/* What its scores are like. A floor is the depth below the best score at which a kernel's numbers
 * run out. */
typedef enum tw_texture {
    TW_TEXTURE_PLAIN,
    TW_TEXTURE_TIES,      /* of up to three values */
    TW_TEXTURE_SYMMETRIC, /* the states look alike, and long runs of data are missing */
    TW_TEXTURE_SUBNORMAL, /* as probabilities */
    /* These are always given as scores. */
    TW_TEXTURE_HALF_UNITS, /* of the grid, so that rounding decides the path */
    TW_TEXTURE_GAPS,       /* that add up to just under or over a floor */
    TW_TEXTURE_COMEBACK,   /* half the states fall about a floor behind, and then win */
    TW_TEXTURE_MASKS,      /* a low score stands for what is forbidden */
    TW_TEXTURE_OFFSET,     /* plain, around a large number of either sign */
    TW_TEXTURE_HUGE,       /* of any magnitude and either sign */
    TW_TEXTURES
} tw_texture;

/* The seed decides what this leaves open, such as the types, the grid and any dead ends. */
typedef struct tw_hmm_recipe {
    int states;
    tw_topology topology;
    tw_texture texture;
    tw_observed kind;
    int sequences;
    int longest; /* one sequence has this many steps */
    uint64_t seed;
} tw_hmm_recipe;

/* A call of tw_viterbi in host memory, and what it should give. */
typedef struct tw_hmm_sample {
    tw_hmm model;
    tw_observations observations;
    tw_grid grid;
    int32_t *paths;
    double *log_probabilities;
    int64_t *dead_ends;
} tw_hmm_sample;

static inline int64_t tw_sample_sequences(const tw_hmm_sample *sample) {
    return sample->observations.sequences.offsets ? sample->observations.sequences.count : 1;
}

/* The sample and its arrays are one block, to be freed. Its answer is still to be filled in. NULL
 * if memory runs out. */
tw_hmm_sample *tw_draw_hmm_sample(tw_hmm_recipe recipe);

/* Fills in the answer with the reference's. Returns false if the reference fails. */
bool tw_solve_hmm_sample(const tw_hmm_sample *sample);

/* What a sample leaves open about its call. */
typedef struct tw_hmm_trial {
    tw_memory memory;
    bool misaligned;
    uint64_t memory_budget;
    size_t state_size;
    bool without_paths, without_log_probabilities, without_dead_ends;
} tw_hmm_trial;

/* Decodes guarded copies of the arrays, and compares every bit of the results. A rightful
 * TW_NO_PATH comes back as TW_OK. */
tw_status tw_try_hmm_sample(tw_context *context, const tw_hmm_sample *sample, tw_hmm_trial how);

#endif

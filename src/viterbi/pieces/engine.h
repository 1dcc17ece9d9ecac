/* A fast variant is an engine that decodes pieces. Cutting sequences into pieces, and mending the
 * seams between them, is the same for all. */
#ifndef TW_VITERBI_ENGINE_H
#define TW_VITERBI_ENGINE_H

#include "tune/variant.h"
#include "viterbi/job.h"
#include "viterbi/pieces/piece.h"

/* The pieces of one round. */
typedef struct tw_load {
    double pieces;
    double rows;    /* of them all */
    double longest; /* in rows */
} tw_load;

typedef struct tw_engine tw_engine;

/* An engine at work on a job, or asked what that would cost. */
typedef struct tw_decoding {
    const tw_engine *engine;
    const tw_viterbi_job *job;
    const tw_machine *machine;
    tw_isa isa;
    bool narrow;   /* whether values are int32 */
    double budget; /* the bytes that the checkpoints leave for the trellis */

    tw_context *context;
    int threads;
    void *state; /* the engine's own */
} tw_decoding;

struct tw_engine {
    int kind; /* for engines that share their functions */
    bool may_be_narrow;
    /* Infinite if the engine cannot take the model, or a longest piece is over the budget. */
    tw_cost (*cost)(const tw_decoding *decoding, tw_load load);
    double (*opening_seconds)(const tw_decoding *decoding);

    /* Lays the model out. `close` follows, even if that fails. */
    tw_status (*open)(tw_decoding *decoding);
    /* The pieces come longest first. */
    tw_status (*run)(const tw_decoding *decoding, tw_piece *pieces, int64_t count);
    void (*close)(tw_decoding *decoding);

    /* If not NULL, it takes over in float64 from one that holds the model only in int32. */
    const tw_engine *roomier;
};

/* A variant's predictor and runner. Its first parameter is the steps of a piece. */
tw_cost tw_predict_engine(const tw_engine *engine, const tw_machine *machine, tw_isa isa,
                          const tw_viterbi_job *job, const tw_setting *setting);
tw_status tw_run_engine(const tw_engine *engine, tw_context *context, const tw_viterbi_job *job,
                        const tw_plan *plan);

/* Defines the predictor and the runner that viterbi/variants.h declares for an engine. */
#define TW_VARIANT_OF_ENGINE(name, engine)                                                         \
    tw_cost tw_viterbi_predict_##name(const tw_machine *machine, tw_isa isa, const void *problem,  \
                                      const tw_setting *setting) {                                 \
        return tw_predict_engine(&(engine), machine, isa, problem, setting);                       \
    }                                                                                              \
    tw_status tw_viterbi_run_##name(tw_context *context, const void *problem,                      \
                                    const tw_plan *plan) {                                         \
        return tw_run_engine(&(engine), context, problem, plan);                                   \
    }

#endif

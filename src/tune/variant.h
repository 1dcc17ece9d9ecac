/* How an operation describes itself to the planner, the self-test and the benchmark. */
#ifndef TW_TUNE_VARIANT_H
#define TW_TUNE_VARIANT_H

#include "core/parallel.h"
#include "tune/machine.h"

enum { TW_MAX_PARAMETERS = 4, TW_MAX_VALUES = 10, TW_MAX_DIMENSIONS = 4 };

typedef struct tw_parameter {
    const char *name;          /* NULL after the last parameter */
    int values[TW_MAX_VALUES]; /* positive; 0 after the last */
} tw_parameter;

/* A value for each parameter of a variant. */
typedef struct tw_setting {
    int values[TW_MAX_PARAMETERS];
} tw_setting;

typedef struct tw_variant tw_variant;

typedef struct tw_plan {
    const tw_variant *variant;
    tw_setting setting;
    tw_cost cost;
} tw_plan;

/* A `problem` is a piece of work, of a type that the operation defines. A predictor reads only its
 * sizes, because the data may not be on the device yet. */
typedef tw_cost tw_predictor(const tw_machine *machine, tw_isa isa, const void *problem,
                             const tw_setting *setting);
typedef tw_status tw_runner(tw_context *context, const void *problem, const tw_plan *plan);

/* One way to compute an operation. */
struct tw_variant {
    const char *name;
    tw_device device;
    tw_isa isa;
    tw_parameter parameters[TW_MAX_PARAMETERS];
    tw_predictor *predict;
    tw_runner *run;
};

/* An operation's inputs for the self-test, each with the reference's answer. */
typedef struct tw_test_cases {
    int count;
    /* NULL if memory runs out. */
    void *(*create)(int index, uint64_t seed);
    /* Runs the case through the public API, on which the variant is forced, and compares. `round`
     * counts the checks of this variant, for varying what the case leaves open. Returns
     * TW_ERROR_UNSUPPORTED if the variant can take no part of the case. */
    tw_status (*check)(tw_context *context, const void *test_case, const tw_variant *variant,
                       int round);
    void (*destroy)(void *test_case);
} tw_test_cases;

typedef struct tw_operation {
    const char *name;
    const tw_variant *variants;
    int variant_count;
    /* For reports: what a problem's sizes are called, and how to read them from it. */
    const char *dimensions[TW_MAX_DIMENSIONS];
    void (*measure)(const void *problem, int64_t sizes[TW_MAX_DIMENSIONS]);
    const tw_test_cases *test_cases;
} tw_operation;

/* A loop on a plan's threads, with a grain at which taking a share costs little beside doing it. */
tw_loop tw_planned_loop(const tw_plan *plan, int64_t items, tw_loop_body *body, const void *shared);

/* Walks the settings of a variant: start from tw_first_setting, and go on while tw_next_setting
 * returns true. A variant without parameters has one setting. */
tw_setting tw_first_setting(const tw_variant *variant);
bool tw_next_setting(const tw_variant *variant, tw_setting *setting);

/* Writes "name:parameter=value,...". Zeros, for values and for `threads`, are left out. */
void tw_format_setting(const tw_variant *variant, const tw_setting *setting, int threads,
                       char *text, size_t size);

/* The reverse. What the text leaves out is 0. */
tw_status tw_parse_setting(tw_context *context, const tw_operation *operation, const char *text,
                           tw_plan *plan);

/* Writes "parameter=value|value,...". */
void tw_format_parameters(const tw_variant *variant, char *text, size_t size);

#endif

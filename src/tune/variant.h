/* How an operation describes itself to the planner, the self-test and the benchmark. */
#ifndef TW_TUNE_VARIANT_H
#define TW_TUNE_VARIANT_H

#include "core/parallel.h"
#include "tune/machine.h"

enum { TW_MAX_OPERATIONS = 16, TW_MAX_PARAMETERS = 4, TW_MAX_VALUES = 10, TW_MAX_DIMENSIONS = 4 };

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

/* One way to compute an operation. The rows of one kernel for several instruction sets share their
 * predictor and parameters, and stand narrowest first. */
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

/* An operation's random jobs for timing. Each is a call of the public API. */
typedef struct tw_exercise tw_exercise;
typedef struct tw_exercises {
    tw_status (*draw)(tw_exercise *exercise);
    tw_status (*run)(const tw_exercise *exercise);
} tw_exercises;

typedef struct tw_operation {
    const char *name;
    const tw_variant *variants;
    int variant_count;
    /* For reports: what a problem's sizes are called, and how to read them from it. */
    const char *dimensions[TW_MAX_DIMENSIONS];
    void (*measure)(const void *problem, int64_t sizes[TW_MAX_DIMENSIONS]);
    const tw_test_cases *test_cases;
    const tw_exercises *exercises;
    /* Raise it when the variants or their models change so much that stored factors would mislead.
     */
    int revision;
    /* Optional. Sets about the values from which to search, for some of a variant's parameters. */
    void (*guess)(const tw_machine *machine, const tw_variant *variant, const void *problem,
                  double values[TW_MAX_PARAMETERS]);
} tw_operation;

static inline int tw_parameter_count(const tw_variant *variant) {
    int count = 0;
    while (count < TW_MAX_PARAMETERS && variant->parameters[count].name)
        count++;
    return count;
}

static inline int tw_value_count(const tw_parameter *parameter) {
    int count = 0;
    while (count < TW_MAX_VALUES && parameter->values[count])
        count++;
    return count;
}

/* The place of a value among those of a parameter, or -1. */
static inline int tw_place_of(const tw_parameter *parameter, long value) {
    for (int i = 0; i < TW_MAX_VALUES && parameter->values[i]; i++)
        if (parameter->values[i] == value)
            return i;
    return -1;
}

static inline int tw_place_in(const tw_plan *plan, int parameter) {
    return tw_place_of(&plan->variant->parameters[parameter], plan->setting.values[parameter]);
}

/* Threads aside. */
bool tw_is_same_setting(const tw_plan *a, const tw_plan *b);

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

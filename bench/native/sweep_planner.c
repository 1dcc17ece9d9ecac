/* Times every variant and setting of some operations on random shapes, beside what the planner
 * picks without a profile, with its constants, and with its corrections too. bench/planner.py reads
 * the rows. Usage: sweep_planner cpu|cuda PROFILE_FOLDER SEED SHAPES OPERATION... */
#include <math.h>
#include <stdlib.h>

#include "shapes.h"
#include "tune/constants.h"
#include "tune/planner.h"
#include "tune/timing.h"

enum { UNTUNED, TUNED, THOROUGH, STATES };
enum { MOST_PLANS = 256, FINALISTS = 3, ROUNDS = 7 };

/* A setting is left out if it is predicted to take both this long and so many times the best. */
static const double long_seconds = 0.02, hopeless = 20;

typedef struct {
    tw_exercise exercise;
    int seed, index, count;
    tw_tuning states[STATES];
    tw_timing timings[MOST_PLANS];
    int timed, left_out;
    double best;
} sweep;

static void check(const tw_context *context, tw_status status) {
    if (status != TW_OK) {
        fprintf(stderr, "sweep_planner: %s\n", tw_message(context));
        exit(EXIT_FAILURE);
    }
}

static void enter_state(sweep *s, int state) {
    s->exercise.context->planner->tuning = s->states[state];
}

static void write_row(const sweep *s, const char *role, const tw_timing *timing) {
    const tw_exercise *exercise = &s->exercise;
    const tw_plan *plan = &timing->plan;
    char name[120] = "mixed";
    if (plan->variant)
        tw_format_setting(plan->variant, &plan->setting, 0, name, sizeof name);
    printf("%s\t%s\t%d\t%d\t%d\t%s\t%s\t%s\t%d\t%.4g\t%.4g\t%.3g\t%d\t%d\n",
           exercise->operation->name, exercise->device == TW_DEVICE_CPU ? "cpu" : "cuda", s->seed,
           s->index, s->count, exercise->description, role, name, plan->cost.threads,
           plan->cost.seconds, timing->seconds, timing->planning_seconds, timing->steps,
           s->left_out);
}

/* A first turn may load a kernel, so only a long one stands alone. */
static void screen(sweep *s, tw_plan plan) {
    const tw_context *context = s->exercise.context;
    tw_timing *timing = &s->timings[s->timed];
    const tw_status status =
        tw_time_plan(&s->exercise, plan, fmax(long_seconds, hopeless * s->best), timing);
    s->left_out += status == TW_ERROR_LIMIT;
    if (status == TW_ERROR_UNSUPPORTED || status == TW_ERROR_LIMIT)
        return;
    check(context, status);
    if (timing->seconds < fmax(2 * s->best, long_seconds / 4)) {
        const double first = timing->seconds;
        check(context, tw_time_plan(&s->exercise, plan, 0, timing));
        timing->seconds = fmin(first, timing->seconds);
    }
    s->best = fmin(s->best, timing->seconds);
    s->timed++;
    write_row(s, plan.cost.threads ? "threads" : "setting", timing);
}

static int by_seconds(const void *a, const void *b) {
    const double difference = ((const tw_timing *)a)->seconds - ((const tw_timing *)b)->seconds;
    return (difference > 0) - (difference < 0);
}

static void screen_all(sweep *s) {
    const tw_exercise *exercise = &s->exercise;
    const tw_operation *operation = exercise->operation;
    for (int v = 0; v < operation->variant_count; v++) {
        const tw_variant *variant = &operation->variants[v];
        tw_setting setting = tw_first_setting(variant);
        for (bool more = variant->device == exercise->device; more;
             more = tw_next_setting(variant, &setting))
            screen(s, (tw_plan){.variant = variant, setting});
    }
    qsort(s->timings, (size_t)s->timed, sizeof *s->timings, by_seconds);
    const int most = exercise->device == TW_DEVICE_CPU ? exercise->context->threads : 0;
    for (int i = 0, fastest = TW_MIN(s->timed, 2); i < fastest; i++) {
        tw_plan plan = s->timings[i].plan;
        for (int threads = most; threads; threads /= 2) {
            plan.cost.threads = threads;
            if (threads != s->timings[i].plan.cost.threads && plan.variant)
                screen(s, plan);
        }
    }
    qsort(s->timings, (size_t)s->timed, sizeof *s->timings, by_seconds);
}

/* A plan of one step is forced as it stands. Others are left to the planner, in the given state. */
typedef struct {
    tw_timing timing;
    int state;
    double seconds[ROUNDS];
} entrant;

static bool is_same(const tw_timing *a, const tw_timing *b) {
    return a->plan.variant && tw_is_same_setting(&a->plan, &b->plan) &&
           a->plan.cost.threads == b->plan.cost.threads;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The planner's choices meet the fastest settings again, in turns. Equal plans share one time. */
static void hold_final(sweep *s, entrant *entrants, int count) {
    const int rounds = s->best < long_seconds / 4 ? ROUNDS : 3;
    for (int round = 0; round < rounds; round++) {
        for (entrant *e = entrants; e < entrants + count; e++) {
            const entrant *twin = entrants;
            while (twin < e && !is_same(&twin->timing, &e->timing))
                twin++;
            tw_plan plan = e < entrants + STATES ? (tw_plan){0} : e->timing.plan;
            plan.cost.threads *= e->timing.steps == 1;
            tw_timing timing = {.seconds = twin->seconds[round]};
            enter_state(s, e->state);
            if (twin == e)
                check(s->exercise.context, tw_time_plan(&s->exercise, plan, 0, &timing));
            e->seconds[round] = timing.seconds;
        }
    }
    for (int i = 0; i < count; i++) {
        static const char *const roles[] = {"untuned", "tuned", "thorough", "finalist"};
        qsort(entrants[i].seconds, (size_t)rounds, sizeof(double), by_value);
        entrants[i].timing.seconds = entrants[i].seconds[rounds / 2];
        write_row(s, roles[TW_MIN(i, STATES)], &entrants[i].timing);
    }
}

static void sweep_shape(sweep *s) {
    entrant entrants[STATES + FINALISTS] = {0};
    s->timed = s->left_out = 0;
    s->best = INFINITY;
    for (int turn = 0; turn < 2 * STATES; turn++) {
        entrant *e = &entrants[turn / 2];
        enter_state(s, e->state = turn / 2);
        check(s->exercise.context, tw_time_plan(&s->exercise, (tw_plan){0}, 0, &e->timing));
        s->best = fmin(s->best, e->timing.seconds);
    }
    enter_state(s, TUNED);
    screen_all(s);
    const int finalists = TW_MIN(s->timed, FINALISTS);
    for (int i = 0; i < finalists; i++)
        entrants[STATES + i] = (entrant){s->timings[i], .state = TUNED};
    hold_final(s, entrants, STATES + finalists);
    enter_state(s, THOROUGH);
}

static void prepare_states(tw_context *context, const char *folder, tw_tuning states[STATES]) {
    check(context, tw_set_profile_folder(context, NULL));
    states[UNTUNED] = context->planner->tuning;
    check(context, tw_set_profile_folder(context, folder));
    states[TUNED] = states[THOROUGH] = context->planner->tuning;
    for (int i = 0; i < TW_COUNT(states->profiles); i++)
        states[TUNED].profiles[i].corrections.count = 0;
    printf("#");
    for (const tw_constant *constant = tw_constants; constant->name; constant++)
        printf(" %.10g", tw_constant_value(&states[TUNED].machine, constant));
    printf(" %d %d\n", context->threads, context->isa);
}

int main(int argc, char **argv) {
    static sweep s;
    tw_context *context = tw_create();
    if (argc < 6 || !context)
        return EXIT_FAILURE;
    const tw_device device = strcmp(argv[1], "cuda") == 0 ? TW_DEVICE_CUDA : TW_DEVICE_CPU;
    check(context, tw_set_device(context, device, 0));
    prepare_states(context, argv[2], s.states);
    s.seed = (int)strtol(argv[3], NULL, 10);
    s.count = (int)strtol(argv[4], NULL, 10);
    for (char **name = argv + 5; *name; name++) {
        const tw_operation *operation = operation_named(*name);
        const double began = tw_now();
        check(context, tw_force_variant(context, *name, NULL));
        for (s.index = 0; s.index < s.count; s.index++) {
            s.exercise = shape_of(context, operation, device, s.seed, s.index, s.count);
            check(context, operation->exercises->draw(&s.exercise));
            sweep_shape(&s);
            tw_drop_exercise(&s.exercise);
            fflush(stdout);
        }
        fprintf(stderr, "swept %s on %s in %.1f s\n", *name, argv[1], tw_now() - began);
    }
    tw_destroy(context);
    return EXIT_SUCCESS;
}

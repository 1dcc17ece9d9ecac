/* Predicting every setting would take longer than many jobs do. So each variant is predicted once,
 * the parameters of the promising ones are moved one at a time while that helps, and a kernel is
 * tried with a narrower instruction set only if it comes near with a wider one. */
#include "tune/choice.h"

#include <math.h>

#include "tune/planner.h"

/* Trying another variant costs more than it can gain on a plan this cheap. */
static const double search_seconds = 0.8e-6;
/* Times the best so far, up to which a plan is worth: moving again for a narrower instruction set;
 * a look at its neighbours; trying such a set; and moving at all. */
static const double rival = 1.1, close = 1.2, isa_gain = 1.4, promising = 2.5;
static const double clear_gain = 0.97;

typedef struct {
    const tw_question *question;
    const tw_machine *machine;
    const tw_correction *corrections;
    tw_machine with_forced_threads;
    double least; /* of the seconds predicted so far */
} search;

static void begin_search(search *s, const tw_question *question) {
    const tw_tuning *tuning = &question->context->planner->tuning;
    s->question = question;
    s->machine = question->machine;
    s->least = INFINITY;
    s->corrections = tw_corrections_of(
        &tuning->profiles[question->device == TW_DEVICE_CUDA].corrections, question->operation);
    if (question->forced && question->forced->cost.threads) {
        s->with_forced_threads = *question->machine;
        s->with_forced_threads.cpu.threads = question->forced->cost.threads;
        s->with_forced_threads.cpu.uses_all = true;
        s->machine = &s->with_forced_threads;
    }
}

static bool is_eligible(const tw_question *question, const tw_variant *variant) {
    return variant->device == question->device && variant->isa <= question->context->isa &&
           (!question->forced || variant == question->forced->variant);
}

static bool is_open(const tw_question *question, int parameter) {
    return !question->forced || !question->forced->setting.values[parameter];
}

static bool agrees(const tw_question *question, const tw_setting *setting) {
    for (int p = 0; p < TW_MAX_PARAMETERS; p++)
        if (!is_open(question, p) && question->forced->setting.values[p] != setting->values[p])
            return false;
    return true;
}

static tw_plan modelled(const search *s, const tw_variant *variant, tw_setting setting) {
    return (tw_plan){variant, setting,
                     variant->predict(s->machine, variant->isa, s->question->problem, &setting)};
}

static tw_plan corrected(search *s, tw_plan plan) {
    if (s->corrections && plan.cost.seconds < INFINITY)
        plan.cost.seconds = tw_corrected_seconds(
            &s->corrections[plan.variant - s->question->operation->variants], &plan);
    s->least = TW_MIN(s->least, plan.cost.seconds);
    return plan;
}

static tw_plan predict(search *s, const tw_variant *variant, tw_setting setting) {
    return corrected(s, modelled(s, variant, setting));
}

static bool is_close(const search *s, const tw_plan *plan) {
    return plan->cost.seconds < close * s->least;
}

/* The first that is no less than a guess, or else the last. Without a guess, the middle one. */
static int value_near(const tw_parameter *parameter, double guess) {
    const int last = tw_value_count(parameter) - 1;
    int place = guess > 0 ? 0 : last / 2;
    while (place < last && parameter->values[place] < guess)
        place++;
    return parameter->values[place];
}

/* The operation's guess, or else the first setting that can do the problem. */
static tw_plan starting_plan(search *s, const tw_variant *variant) {
    const tw_question *question = s->question;
    const int parameters = tw_parameter_count(variant);
    double guesses[TW_MAX_PARAMETERS] = {0};
    if (parameters && question->operation->guess)
        question->operation->guess(s->machine, variant, question->problem, guesses);
    tw_setting setting = {0};
    for (int p = 0; p < parameters; p++)
        setting.values[p] = is_open(question, p) ? value_near(&variant->parameters[p], guesses[p])
                                                 : question->forced->setting.values[p];
    tw_plan plan = predict(s, variant, setting);
    if (plan.cost.seconds < INFINITY || !parameters || !plan.cost.bound)
        return plan;
    setting = tw_first_setting(variant);
    do {
        if (agrees(question, &setting))
            plan = predict(s, variant, setting);
    } while (plan.cost.seconds == INFINITY && tw_next_setting(variant, &setting));
    return plan;
}

/* Moves a parameter one way, past values that are impossible, while the time falls or stays close
 * to the best. A value that is too large to matter ties with all larger ones, and the smallest of
 * them is taken. */
static tw_plan descend(search *s, tw_plan plan, int p, int direction) {
    const int *values = plan.variant->parameters[p].values;
    tw_setting setting = plan.setting;
    /* Ties are judged before the corrections, but for the first, which has them already. */
    double last = plan.cost.seconds;
    /* Where work comes in whole tiles, a bad size can lie between two good ones. */
    int patience = p == 0 && direction > 0 && plan.cost.seconds == s->least;
    for (int place = tw_place_in(&plan, p) + direction;
         place >= 0 && place < TW_MAX_VALUES && values[place]; place += direction) {
        setting.values[p] = values[place];
        tw_plan next = modelled(s, plan.variant, setting);
        if (next.cost.seconds == INFINITY)
            continue;
        if (direction > 0 && next.cost.seconds == last)
            break;
        last = next.cost.seconds;
        next = corrected(s, next);
        const bool gains = next.cost.seconds < clear_gain * plan.cost.seconds;
        if (next.cost.seconds < plan.cost.seconds ||
            (direction < 0 && next.cost.seconds == plan.cost.seconds))
            plan = next;
        if (!gains && !is_close(s, &next) && !patience--)
            break;
    }
    return plan;
}

/* After one turn for each parameter, only a plan that is close to the best is moved further. */
static tw_plan refined(search *s, tw_plan plan) {
    const int parameters = tw_parameter_count(plan.variant);
    for (int turn = 0, settled = 0;
         settled < parameters && (turn < parameters || is_close(s, &plan)); turn++) {
        const int p = turn % parameters;
        settled++;
        if (!is_open(s->question, p))
            continue;
        const tw_plan down = descend(s, plan, p, -1);
        const tw_plan up = descend(s, plan, p, 1);
        const double before = plan.cost.seconds;
        plan = up.cost.seconds < down.cost.seconds ? up : down;
        settled = plan.cost.seconds < before ? 1 : settled;
    }
    return plan;
}

/* The same kernel for the next instruction set up or down, if it is eligible. */
static const tw_variant *sibling(const tw_question *question, const tw_variant *variant,
                                 int direction) {
    const tw_operation *operation = question->operation;
    const int isa = (int)variant->isa + direction;
    if (variant->device != TW_DEVICE_CPU || isa < 0 || isa > (int)question->context->isa)
        return NULL;
    for (ptrdiff_t v = variant - operation->variants + direction;
         v >= 0 && v < operation->variant_count; v += direction)
        if (operation->variants[v].predict == variant->predict)
            return is_eligible(question, &operation->variants[v]) ? &operation->variants[v] : NULL;
    return NULL;
}

/* Where the lanes are not full, the next narrower set gains nearly as much as it issues faster. */
static double narrower_gain(const search *s, tw_isa isa) {
    const double *rates = s->machine->cpu.issue_rate;
    return isa == TW_ISA_PORTABLE ? 0 : TW_MAX(isa_gain, 0.9 * rates[isa - 1] / rates[isa]);
}

static tw_plan with_best_isa(search *s, tw_plan best) {
    tw_plan plan = best;
    for (const tw_variant *narrower;
         plan.cost.seconds < narrower_gain(s, plan.variant->isa) * s->least &&
         (narrower = sibling(s->question, plan.variant, -1));) {
        plan = predict(s, narrower, plan.setting);
        if (plan.cost.seconds < rival * s->least)
            plan = refined(s, plan);
        if (plan.cost.seconds < best.cost.seconds)
            best = plan;
    }
    return best;
}

int tw_insert_plan(tw_plan *list, int count, int room, const tw_plan *plan) {
    int place = count;
    for (; place > 0 && list[place - 1].cost.seconds > plan->cost.seconds; place--)
        if (place < room)
            list[place] = list[place - 1];
    if (place < room)
        list[place] = *plan;
    return TW_MIN(count + 1, room);
}

tw_plan tw_choose_plan(const tw_question *question) {
    enum { MOST_REFINED = 5 };
    const tw_operation *operation = question->operation;
    const double good_enough = TW_MAX(question->good_enough, search_seconds);
    search s;
    begin_search(&s, question);
    tw_plan starts[MOST_REFINED];
    int count = 0;
    for (int v = 0; v < operation->variant_count; v++) {
        const tw_variant *variant = &operation->variants[v];
        if (!is_eligible(question, variant) || sibling(question, variant, 1))
            continue;
        const tw_plan start = starting_plan(&s, variant);
        if (start.cost.seconds < INFINITY)
            count = tw_insert_plan(starts, count, MOST_REFINED, &start);
        if (count > 1 && starts->cost.seconds < good_enough)
            break;
    }
    tw_plan best = count ? starts[0] : (tw_plan){.cost = {INFINITY, "no variant", 0}};
    for (int i = 0; i < count && best.cost.seconds >= question->good_enough &&
                    starts[i].cost.seconds < promising * s.least;
         i++) {
        const tw_plan plan = with_best_isa(&s, refined(&s, starts[i]));
        /* The first replaces its own start even on a tie, as its setting may be smaller. */
        if (i == 0 || plan.cost.seconds < best.cost.seconds)
            best = plan;
        if (best.cost.seconds < search_seconds)
            break;
    }
    if (question->forced && question->forced->cost.threads)
        best.cost.threads = question->forced->cost.threads;
    return best;
}

int tw_list_candidates(const tw_question *question, tw_plan candidates[TW_MAX_CANDIDATES]) {
    enum { OF_A_VARIANT = 6 };
    const tw_operation *operation = question->operation;
    const double least = tw_choose_plan(question).cost.seconds;
    search s;
    begin_search(&s, question);
    int count = 0;
    for (const tw_variant *variant = operation->variants;
         variant < operation->variants + operation->variant_count; variant++) {
        tw_plan own[OF_A_VARIANT];
        int own_count = 0;
        tw_setting setting = tw_first_setting(variant);
        for (bool more = is_eligible(question, variant); more;
             more = tw_next_setting(variant, &setting)) {
            const tw_plan plan = predict(&s, variant, setting);
            if (agrees(question, &setting) && plan.cost.seconds < INFINITY)
                own_count = tw_insert_plan(own, own_count, OF_A_VARIANT, &plan);
        }
        for (int i = 0; i < own_count && (i == 0 || own[i].cost.seconds < 1.5 * least); i++)
            count = tw_insert_plan(candidates, count, TW_MAX_CANDIDATES, &own[i]);
    }
    return count;
}

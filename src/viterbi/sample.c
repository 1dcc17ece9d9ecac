/* Draws models and observations. Everything is drawn as a score, and stored as the call needs it.
 */
#include "viterbi/sample.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "core/random.h"
#include "primitive/types.h"

/* The largest score that is drawn, which rounding to float32 leaves below TW_MAX_SCORE. */
#define LARGEST (0.9999 * TW_MAX_SCORE)

typedef struct {
    tw_hmm_recipe recipe;
    uint64_t random;
    tw_hmm_sample sample;
    double unit;   /* of the grid */
    double gap;    /* close to a floor */
    double absent; /* the score of a transition that the topology lacks */
    double offset;
    int values;     /* how many different scores there are among ties */
    int reach;      /* the width of a band, or the length of a period */
    int hub;        /* a state */
    int impossible; /* a symbol that no state emits, or one past the last symbol */
    bool missing;   /* whether runs of data are */
} drawing;

typedef struct {
    void *values;
    tw_type type;
    bool probabilities;
} array;

#define PICK(draw, choices) ((choices)[below(draw, TW_COUNT(choices))])

static int below(drawing *draw, int bound) {
    return tw_random_below(&draw->random, bound);
}

static double fraction(drawing *draw) {
    return tw_random_fraction(&draw->random);
}

static void put_number(array to, int64_t index, double value) {
    if (to.type == TW_FLOAT32)
        ((float *)to.values)[index] = (float)value;
    else
        ((double *)to.values)[index] = value;
}

/* Minus infinity is written in any of the ways that forbid. Nothing else forbids. */
static void put_score(drawing *draw, array to, int64_t index, double score) {
    const bool narrow = to.type == TW_FLOAT32;
    const double forbidding[] = {-INFINITY, -TW_MAX_SCORE, narrow ? -FLT_MAX : -DBL_MAX};
    if (score == -INFINITY)
        score = to.probabilities ? 0 : PICK(draw, forbidding);
    else if (to.probabilities)
        score = exp(narrow ? TW_CLAMP(score, -103, 88) : TW_CLAMP(score, -744, 709));
    else
        score = TW_CLAMP(score, -LARGEST, LARGEST);
    put_number(to, index, score);
}

static double draw_score(drawing *draw, tw_type type) {
    const double u = fraction(draw);
    const int pick = below(draw, 8);
    switch (draw->recipe.texture) {
    case TW_TEXTURE_TIES:
        return -(pick % draw->values);
    case TW_TEXTURE_SYMMETRIC:
        return -1;
    case TW_TEXTURE_SUBNORMAL:
        return pick < 3 ? -u : type == TW_FLOAT32 ? -85 - 18 * u : -705 - 39 * u;
    case TW_TEXTURE_HALF_UNITS:
        return (pick - 5) * draw->unit / 2;
    case TW_TEXTURE_GAPS:
        return -draw->gap / 4 * (pick < 5 ? pick : 4 * (pick == 5)) + (u < 0.5 ? 0 : 4 * u - 3);
    case TW_TEXTURE_COMEBACK:
        return -u / 64;
    case TW_TEXTURE_OFFSET:
        return draw->offset - 8 * u;
    case TW_TEXTURE_HUGE:
        return (pick % 2 ? 1 : -1) * (pick < 4 ? LARGEST * u : pow(LARGEST, u));
    default:
        return -8 * u;
    }
}

static bool has_transition(drawing *draw, int from, int to) {
    const int states = draw->recipe.states;
    const int period = TW_CLAMP(states, 1, 2 + draw->reach % 3);
    const int blocks = 2 + draw->reach % 2 * 2;
    switch (draw->recipe.topology) {
    case TW_TOPOLOGY_HOLES:
        return below(draw, 3);
    case TW_TOPOLOGY_BANDED:
        return abs(from - to) <= draw->reach;
    case TW_TOPOLOGY_HUB:
        return from == draw->hub || to == draw->hub || below(draw, states) < 2;
    case TW_TOPOLOGY_IDENTITY:
        return from == to;
    case TW_TOPOLOGY_BLOCKS:
        return from * blocks / states == to * blocks / states;
    case TW_TOPOLOGY_PERIODIC:
        return (from + 1) % period == to % period;
    case TW_TOPOLOGY_LEFT_TO_RIGHT:
        return to >= from && to <= from + draw->reach;
    default:
        return true;
    }
}

static double draw_transition(drawing *draw, int from, int to) {
    if (!has_transition(draw, from, to))
        return draw->absent;
    if (draw->recipe.texture == TW_TEXTURE_SYMMETRIC)
        return from == to ? -0.125 : -draw->reach;
    return draw_score(draw, draw->sample.model.type);
}

static double draw_emission(drawing *draw, tw_type type, int state, int symbol) {
    if (symbol == TW_MISSING)
        return 0;
    if (symbol == draw->impossible)
        return -INFINITY;
    const double score = draw_score(draw, type);
    const bool upper = 2 * state >= draw->recipe.states;
    switch (draw->recipe.texture) {
    case TW_TEXTURE_SYMMETRIC:
        return score - (state % 2 != symbol % 2);
    case TW_TEXTURE_COMEBACK: /* see draw_symbol */
        return score - (upper != (symbol == 0) ? 0 : 2 * draw->gap / draw->recipe.longest) *
                           (symbol ? 1.25 : 1);
    case TW_TEXTURE_MASKS:
        return below(draw, 3) ? score : draw->absent;
    default:
        return draw->impossible < draw->sample.model.symbols && !below(draw, 16) ? -INFINITY
                                                                                 : score;
    }
}

/* Start or end scores. */
static const void *draw_ends(drawing *draw, array to) {
    const int pick = below(draw, 6);
    if (pick < 2)
        return NULL;
    for (int state = 0; state < draw->recipe.states; state++)
        put_score(draw, to, state,
                  pick == 2 && below(draw, 2) ? draw->absent : draw_score(draw, to.type));
    return to.values;
}

/* Variances that give the Gaussians about the spread of scores that the texture has. */
static void draw_gaussians(drawing *draw, array means, array variances) {
    const tw_texture texture = draw->recipe.texture;
    const bool tied = texture == TW_TEXTURE_TIES || texture == TW_TEXTURE_SYMMETRIC;
    const bool steep = texture == TW_TEXTURE_GAPS || texture == TW_TEXTURE_COMEBACK;
    const double scale = steep ? 2 / fmin(draw->gap, 1e7) : 1;
    for (int i = 0; i < draw->recipe.states * draw->sample.model.features; i++) {
        put_number(means, i, tied ? below(draw, 2) : 3 * fraction(draw));
        put_number(variances, i, tied ? 1 : scale * (0.25 + fraction(draw)));
    }
}

static void draw_model(drawing *draw, char *room) {
    tw_hmm *model = &draw->sample.model;
    const int states = model->states;
    const size_t row = (size_t)states * sizeof(double);
    const array start = {room, model->type, !model->logs};
    array end = start, transitions = start, emissions = start, variances = start;
    end.values = room + row;
    transitions.values = room + 2 * row;
    emissions.values = room + (2 + (size_t)states) * row;
    variances.values = (char *)emissions.values + (size_t)model->features * row;

    model->start = draw_ends(draw, start);
    model->end = draw_ends(draw, end);
    model->transitions = transitions.values;
    for (int i = 0; i < states * states; i++)
        put_score(draw, transitions, i, draw_transition(draw, i / states, i % states));
    if (draw->recipe.kind == TW_OBSERVED_FEATURES) {
        draw_gaussians(draw, emissions, variances);
        model->means = emissions.values, model->variances = variances.values;
    } else if (draw->recipe.kind <= TW_OBSERVED_BYTES) {
        for (int i = 0; i < states * model->symbols; i++)
            put_score(draw, emissions, i,
                      draw_emission(draw, model->type, i / model->symbols, i % model->symbols));
        model->emissions = emissions.values;
    }
}

/* Observations of every kind follow from a symbol for each step. */
static int draw_symbol(drawing *draw, int64_t step, int64_t length, int previous) {
    if (draw->recipe.texture == TW_TEXTURE_COMEBACK)
        return 2 * step >= length; /* 0 holds back the upper states, and 1 the lower ones, more */
    const bool was_missing = previous == TW_MISSING;
    const int run = 2 + (int)(length / (was_missing ? 3 : 8));
    if (draw->missing && was_missing == (below(draw, run) > 0))
        return TW_MISSING;
    return below(draw, draw->impossible);
}

static void put_observation(drawing *draw, void *values, int64_t step, int symbol) {
    const tw_hmm *model = &draw->sample.model;
    const tw_observed kind = draw->recipe.kind;
    const array to = {values, draw->sample.observations.type, kind == TW_OBSERVED_LIKELIHOODS};
    if (kind == TW_OBSERVED_SYMBOLS) {
        ((int32_t *)values)[step] = symbol;
    } else if (kind == TW_OBSERVED_BYTES) {
        ((uint8_t *)values)[step] = (uint8_t)symbol;
    } else if (kind == TW_OBSERVED_FEATURES) {
        for (int feature = 0; feature < model->features; feature++)
            put_number(to, step * model->features + feature,
                       symbol == draw->impossible ? 1e6
                       : symbol == TW_MISSING     ? 0.5
                                                  : symbol % 2 + fraction(draw));
    } else {
        for (int state = 0; state < model->states; state++)
            put_score(draw, to, step * model->states + state,
                      draw_emission(draw, to.type, state, symbol));
    }
}

static void draw_observations(drawing *draw, int64_t *offsets, void *values) {
    const int sequences = draw->recipe.sequences;
    const int longest = draw->recipe.longest;
    const int full = below(draw, sequences);
    const bool ragged = below(draw, 4);
    offsets[0] = 0;
    for (int s = 0; s < sequences; s++) {
        const int lengths[] = {0, 1, 2, 15, 16, 17, 32, 33, below(draw, longest), longest - 1};
        const int picked = PICK(draw, lengths);
        const int length = s == full || !ragged ? longest : TW_MIN(picked, longest);
        const int fatal_steps[] = {0, length - 1, below(draw, length), -1, -1, -1, -1, -1};
        const int fatal =
            draw->impossible < draw->sample.model.symbols ? PICK(draw, fatal_steps) : -1;
        for (int step = 0, symbol = 0; step < length; step++) {
            symbol = step == fatal ? draw->impossible : draw_symbol(draw, step, length, symbol);
            put_observation(draw, values, offsets[s] + step, symbol);
        }
        offsets[s + 1] = offsets[s] + length;
    }
    tw_observations *observations = &draw->sample.observations;
    observations->steps = offsets[sequences];
    observations->values = values;
    if (sequences > 1 || below(draw, 2))
        observations->sequences = (tw_segments){offsets, sequences};
}

/* The types and sizes, and the grid. */
static void draw_layout(drawing *draw) {
    static const tw_type types[] = {TW_FLOAT64, TW_FLOAT64, TW_FLOAT32};
    static const int symbol_counts[] = {3, 4, 4, 5, 27, 255, 256, 300};
    static const int feature_counts[] = {1, 2, 3, 9};
    const tw_observed kind = draw->recipe.kind;
    tw_hmm_sample *sample = &draw->sample;
    *sample = (tw_hmm_sample){.model = TW_HMM_INIT, .observations = TW_OBSERVATIONS_INIT};
    sample->model.states = draw->recipe.states;
    sample->model.type = PICK(draw, types);
    sample->model.logs = draw->recipe.texture >= TW_TEXTURE_HALF_UNITS || !below(draw, 3);
    sample->model.symbols = PICK(draw, symbol_counts);
    sample->model.features = PICK(draw, feature_counts);
    sample->observations.kind = kind;
    sample->observations.type = PICK(draw, types);
    sample->grid = (tw_grid)below(draw, 3);
    if (kind == TW_OBSERVED_BYTES)
        sample->model.symbols = TW_MIN(sample->model.symbols, 256);
}

static void draw_style(drawing *draw) {
    static const double coarse_floors[] = {512, 512, 0x1p31};
    static const double depths[] = {0.98, 1, 1, 1.02, 4};
    static const double masks[] = {-500, -1e4, -1e8, -LARGEST};
    static const double offsets[] = {700, -1e4, 3e6, -9e8, 9e8};
    static const int reaches[] = {1, 2, 3, 9, 20};
    const tw_hmm_sample *sample = &draw->sample;
    const tw_observed kind = draw->recipe.kind;
    const bool narrow =
        sample->model.type == TW_FLOAT32 ||
        (kind >= TW_OBSERVED_LIKELIHOODS && sample->observations.type == TW_FLOAT32);
    const bool coarse = sample->grid == TW_GRID_AUTO ? narrow : sample->grid == TW_GRID_COARSE;
    draw->unit = coarse ? 0x1p-20 : 0x1p-32;
    draw->gap = coarse ? PICK(draw, coarse_floors) : 0x1p19;
    draw->gap *= PICK(draw, depths);
    draw->absent = draw->recipe.texture == TW_TEXTURE_MASKS ? PICK(draw, masks) : -INFINITY;
    draw->offset = PICK(draw, offsets);
    draw->values = 1 + below(draw, 3);
    draw->reach = PICK(draw, reaches);
    draw->hub = below(draw, draw->recipe.states);
    draw->impossible = sample->model.symbols - (draw->recipe.sequences > 1 && below(draw, 2));
    draw->missing = (draw->recipe.texture == TW_TEXTURE_SYMMETRIC || !below(draw, 4)) &&
                    (kind != TW_OBSERVED_BYTES || sample->model.symbols < 256);
}

tw_hmm_sample *tw_draw_hmm_sample(tw_hmm_recipe recipe) {
    drawing draw = {.recipe = recipe, .random = recipe.seed};
    draw_layout(&draw);
    draw_style(&draw);

    /* In words of 8 bytes, which hold a number of any type. */
    const tw_hmm *model = &draw.sample.model;
    const size_t steps = (size_t)recipe.sequences * (size_t)recipe.longest;
    const size_t model_words =
        (size_t)model->states * (size_t)(2 + model->states + model->symbols + 2 * model->features);
    const size_t value_words =
        steps * (size_t)(recipe.kind <= TW_OBSERVED_BYTES      ? 1
                         : recipe.kind == TW_OBSERVED_FEATURES ? model->features
                                                               : model->states);
    const size_t words = model_words + value_words + steps + 3 * (size_t)recipe.sequences + 1;
    tw_hmm_sample *sample = malloc(sizeof *sample + words * sizeof(int64_t));
    if (!sample)
        return NULL;
    int64_t *values = (int64_t *)(sample + 1) + model_words;
    int64_t *offsets = values + value_words;
    draw_model(&draw, (char *)(sample + 1));
    draw_observations(&draw, offsets, values);
    *sample = draw.sample;
    sample->dead_ends = offsets + recipe.sequences + 1;
    sample->log_probabilities = (double *)(sample->dead_ends + recipe.sequences);
    sample->paths = (int32_t *)(sample->log_probabilities + recipe.sequences);
    return sample;
}

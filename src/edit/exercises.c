#include "edit/exercises.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "edit/job.h"
#include "edit/variants.h"

static int symbol_size(tw_symbols symbols) {
    return symbols == TW_SYMBOLS_BYTES ? 1 : 4;
}

static uint32_t letter_of(int letters, uint32_t bits) {
    const uint32_t index = (uint32_t)((uint64_t)bits * (uint32_t)letters >> 32);
    return letters == 4 ? (uint32_t) "ACGT"[index] : (letters > 26 ? 0x4E00 : 'a') + index;
}

static void put(void *symbols, int size, int64_t place, uint32_t symbol) {
    if (size == 1)
        ((uint8_t *)symbols)[place] = (uint8_t)symbol;
    else
        ((uint32_t *)symbols)[place] = symbol;
}

static tw_status take_strings(tw_exercise *exercise, tw_string_kind kind, int64_t most_length,
                              void **symbols, int64_t **offsets, tw_strings *strings) {
    const int64_t bytes = kind.count * most_length * symbol_size(tw_symbols_of(kind));
    TW_TRY(tw_exercise_host(exercise, (size_t)bytes, symbols));
    TW_TRY(tw_exercise_host(exercise, (size_t)(kind.count + 1) * sizeof **offsets, offsets));
    *strings = (tw_strings){*symbols, *offsets, kind.count};
    return TW_OK;
}

static int64_t draw_length(tw_exercise *exercise, tw_string_kind kind) {
    const double shortening = kind.spread * tw_random_fraction(&exercise->random);
    return kind.length - (int64_t)(shortening * (double)kind.length);
}

tw_status tw_draw_strings(tw_exercise *exercise, tw_string_kind kind, tw_strings *strings) {
    void *symbols;
    int64_t *offsets;
    TW_TRY(take_strings(exercise, kind, kind.length, &symbols, &offsets, strings));
    for (int64_t i = 0; i < kind.count; i++)
        offsets[i + 1] = offsets[i] + draw_length(exercise, kind);
    const int size = symbol_size(tw_symbols_of(kind));
    uint64_t random = tw_random(&exercise->random);
    for (int64_t place = 0, total = offsets[kind.count]; place < total; place++)
        put(symbols, size, place, letter_of(kind.letters, (uint32_t)tw_random(&random)));
    return TW_OK;
}

tw_status tw_draw_mutants(tw_exercise *exercise, tw_string_kind kind, const tw_strings *sources,
                          double divergence, tw_strings *strings) {
    if (divergence >= 1)
        return tw_draw_strings(exercise, kind, strings);
    enum { SUBSTITUTION, INSERTION, DELETION, EDITS };
    void *symbols;
    int64_t *offsets;
    const int64_t room = kind.length + kind.length / 8 + 2;
    TW_TRY(take_strings(exercise, kind, room, &symbols, &offsets, strings));
    const int size = symbol_size(tw_symbols_of(kind));
    const uint64_t each_edit = (uint64_t)(divergence / EDITS * 0x1p32);
    uint64_t random = tw_random(&exercise->random);
    for (int64_t i = 0, place = 0; i < kind.count; offsets[++i] = place) {
        const int64_t *source = sources->offsets + i % sources->count;
        const int64_t length = TW_MIN(source[1] - source[0], kind.length);
        int64_t from =
            source[0] + tw_random_below(&random, (int)(source[1] - source[0] - length + 1));
        for (const int64_t end = from + length; from < end && place < offsets[i] + room;) {
            const uint64_t bits = tw_random(&random);
            const uint64_t edit = bits >> 32 < EDITS * each_edit ? (bits >> 32) / each_edit : EDITS;
            if (edit != DELETION)
                put(symbols, size, place++,
                    edit == EDITS ? tw_symbol_at(sources->symbols, size, from)
                                  : letter_of(kind.letters, (uint32_t)bits));
            from += edit != INSERTION;
        }
    }
    return TW_OK;
}

tw_status tw_place_strings(tw_exercise *exercise, tw_symbols symbols, tw_strings *strings) {
    const int64_t bytes = strings->offsets[strings->count] * symbol_size(symbols);
    TW_TRY(tw_exercise_place(exercise, (size_t)bytes, &strings->symbols));
    return tw_exercise_place(exercise, (size_t)(strings->count + 1) * sizeof(int64_t),
                             &strings->offsets);
}

tw_status tw_draw_batch(tw_exercise *exercise, double cells, double most_symbols, bool limits) {
    static const int alphabets[] = {4, 4, 4, 4, 20, 26, 2000};
    static const double divergences[] = {0.01, 0.03, 0.06, 0.12, 0.2, 1};
    static const tw_edit_mode modes[] = {TW_EDIT_GLOBAL, TW_EDIT_GLOBAL, TW_EDIT_GLOBAL,
                                         TW_EDIT_GLOBAL, TW_EDIT_PREFIX, TW_EDIT_INFIX};
    static const char *const mode_names[] = {"global", "prefix", "infix"};
    tw_drawn_batch *batch;
    TW_TRY(tw_exercise_host(exercise, sizeof *batch, &batch));
    exercise->arguments = batch;
    *batch = (tw_drawn_batch){.options = TW_EDIT_OPTIONS_INIT, .results = TW_EDIT_RESULTS_INIT};
    const tw_edit_mode mode = batch->options.mode = TW_DRAW_FROM(exercise, modes);
    const int64_t longer = mode == TW_EDIT_INFIX ? tw_draw_between(exercise, 2, 10) : 1;
    const double divergence = TW_DRAW_FROM(exercise, divergences);
    const double square = cells / (double)longer;
    tw_string_kind kind = {TW_DRAW_FROM(exercise, alphabets), .spread = 0.08};
    kind.length = tw_draw_between(exercise, fmax(cells / most_symbols, 6), 1.5 * sqrt(square));
    kind.count = llround(fmax(square / (double)(kind.length * kind.length), 1));
    batch->options.symbols = tw_symbols_of(kind);
    if (limits && tw_draw_chance(exercise, 0.15))
        batch->options.limit = 1 + kind.length / 10;
    snprintf(exercise->description, sizeof exercise->description,
             "%s pairs=%" PRId64 " length=%" PRId64 "x%" PRId64 " letters=%d divergence=%g%s",
             mode_names[mode], kind.count, kind.length, longer * kind.length, kind.letters,
             divergence, batch->options.limit == TW_NO_LIMIT ? "" : " limited");

    tw_string_kind targets = kind;
    targets.length *= longer;
    TW_TRY(tw_draw_strings(exercise, targets, &batch->targets));
    TW_TRY(tw_draw_mutants(exercise, kind, &batch->targets, divergence, &batch->queries));
    TW_TRY(tw_place_strings(exercise, batch->options.symbols, &batch->queries));
    TW_TRY(tw_place_strings(exercise, batch->options.symbols, &batch->targets));
    return tw_exercise_output(exercise, (size_t)kind.count * sizeof(int64_t),
                              &batch->results.distances);
}

static tw_status draw(tw_exercise *exercise) {
    return tw_draw_batch(exercise, tw_draw_work(exercise, 100, 1e10, 2e11), 3e7, true);
}

static tw_status run(const tw_exercise *exercise) {
    const tw_drawn_batch *batch = exercise->arguments;
    return tw_edit_batch(exercise->context, exercise->memory, &batch->queries, &batch->targets,
                         &batch->options, &batch->results);
}

const tw_exercises tw_edit_exercises = {draw, run};

#include "primitive/trial.h"

#include <stdlib.h>
#include <string.h>

enum { GUARD = 256 };

void *tw_poisoned(size_t bytes) {
    void *memory = malloc(bytes + 1);
    return memory ? memset(memory, TW_POISON, bytes) : NULL;
}

tw_trial tw_trial_begin(tw_context *context, const tw_variant *variant, int round) {
    /* The periods share no factor with each other, nor with the count of types. */
    bool on_gpu = variant->device == TW_DEVICE_CUDA && round % 11 > 2;
    return (tw_trial){.context = context,
                      .memory = on_gpu ? TW_MEMORY_GPU : TW_MEMORY_HOST,
                      .in_place = round % 5 < 2,
                      .misaligned = round % 7 < 3};
}

static size_t whole_size(const struct tw_guarded *array) {
    return array->before + array->bytes + GUARD;
}

static tw_status place(tw_trial *trial, struct tw_guarded *array, const void *initial) {
    if (!(array->host = tw_poisoned(whole_size(array))))
        return TW_OUT_OF_MEMORY(trial->context);
    if (initial)
        memcpy(array->host + array->before, initial, array->bytes);
    if (trial->memory == TW_MEMORY_HOST)
        return TW_OK;
    TW_TRY(tw_gpu_alloc(trial->context, whole_size(array), &array->gpu));
    return tw_gpu_upload(trial->context, array->gpu, array->host, whole_size(array));
}

void *tw_trial_array(tw_trial *trial, const char *name, int item_size, int64_t count,
                     const void *initial, const void *expected) {
    if (!expected || trial->status != TW_OK)
        return NULL;
    struct tw_guarded *array = &trial->arrays[trial->count++];
    int shift = trial->misaligned ? trial->count * item_size : 0;
    *array = (struct tw_guarded){
        name, expected, (size_t)(GUARD + shift), (size_t)(count * item_size), NULL, NULL};
    if ((trial->status = place(trial, array, initial)) != TW_OK)
        return NULL;
    return (array->gpu ? (uint8_t *)array->gpu : array->host) + array->before;
}

void tw_trial_pair(tw_trial *trial, const char *name, int item_size, int64_t count,
                   const void *initial, const void *expected, const void **input, void **output) {
    bool same = trial->in_place && initial && expected;
    *output = tw_trial_array(trial, name, item_size, count, same ? initial : NULL, expected);
    *input = same ? *output : tw_trial_input(trial, "input", item_size, count, initial);
}

tw_segments tw_trial_segments(tw_trial *trial, tw_segments segments) {
    segments.offsets =
        tw_trial_input(trial, "offsets", sizeof(int64_t), segments.count + 1, segments.offsets);
    return segments;
}

tw_strings tw_trial_side(tw_trial *trial, int symbol_size, tw_strings strings) {
    const int64_t *offsets = strings.offsets;
    strings.symbols =
        tw_trial_input(trial, "the symbols", symbol_size, offsets[strings.count], strings.symbols);
    strings.offsets =
        tw_trial_input(trial, "the offsets", sizeof *offsets, strings.count + 1, offsets);
    return strings;
}

static tw_status compare(tw_context *context, const struct tw_guarded *array) {
    if (array->gpu)
        TW_TRY(tw_gpu_download(context, array->host, array->gpu, whole_size(array)));
    const uint8_t *found = array->host + array->before;
    const uint8_t *expected = array->expected;
    if (memcmp(found, expected, array->bytes) != 0) {
        size_t byte = 0;
        while (found[byte] == expected[byte])
            byte++;
        return TW_FAIL(context, TW_ERROR_MISMATCH, "%s: byte %zu of %zu is wrong", array->name,
                       byte, array->bytes);
    }
    for (size_t i = 0; i < GUARD; i++)
        if (found[array->bytes + i] != TW_POISON || *(found - 1 - i) != TW_POISON)
            return TW_FAIL(context, TW_ERROR_MISMATCH, "%s: written outside its %zu bytes",
                           array->name, array->bytes);
    return TW_OK;
}

tw_status tw_trial_end(tw_trial *trial, tw_status status) {
    tw_context *context = trial->context;
    for (int i = 0; i < trial->count && status == TW_OK; i++)
        status = compare(context, &trial->arrays[i]);
    char message[TW_MESSAGE_SIZE]; /* freeing clears it */
    memcpy(message, context->message, sizeof message);
    for (int i = 0; i < trial->count; i++) {
        tw_gpu_free(context, trial->arrays[i].gpu);
        free(trial->arrays[i].host);
    }
    return TW_FAIL(context, status, "%s", message);
}

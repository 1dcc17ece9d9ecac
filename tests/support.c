#include "support.h"

#include <stdio.h>

tw_context *context;

void open_context(const char *device) {
    context = tw_create();
    if (!context || !device)
        exit(EXIT_FAILURE);
    tw_status status = tw_set_device(context,
                                     strcmp(device, "cuda") == 0  ? TW_DEVICE_CUDA
                                     : strcmp(device, "cpu") == 0 ? TW_DEVICE_CPU
                                                                  : TW_DEVICE_AUTO,
                                     0);
    if (status != TW_OK) {
        printf("%s\n", tw_message(context));
        exit(close_context(status == TW_ERROR_NO_GPU ? SKIPPED : EXIT_FAILURE));
    }
}

int close_context(int failures) {
    tw_destroy(context);
    return failures;
}

const char *force_next_variant(const char *operation, int *turn) {
    const tw_variant_info *variant;
    do
        variant = tw_get_variant(context, (*turn)++);
    while (variant && (!variant->available || strcmp(variant->operation, operation) != 0));
    const char *name = variant ? variant->name : NULL;
    assert_ok(tw_force_variant(context, operation, name));
    return name;
}

bool accepted(tw_status status) {
    if (status != TW_ERROR_UNSUPPORTED)
        assert_ok(status);
    return status == TW_OK;
}

void *allocate(size_t bytes) {
    void *memory = malloc(bytes + !bytes);
    if (!memory)
        abort();
    return memory;
}

char *random_dna(size_t length, uint64_t seed) {
    char *bases = allocate(length + 1);
    for (size_t i = 0; i < length; i++)
        bases[i] = "ACGT"[tw_random_below(&seed, 4)];
    return bases;
}

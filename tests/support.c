#include "support.h"

#include <stdio.h>

#include "core/random.h"

tw_context *context;

void open_context(const char *device) {
    const int skipped = 77;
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
        exit(close_context(status == TW_ERROR_NO_GPU ? skipped : EXIT_FAILURE));
    }
}

int close_context(int failures) {
    tw_destroy(context);
    return failures;
}

const char *force_next_variant(int *turn) {
    const tw_variant_info *variant;
    do
        variant = tw_get_variant(context, (*turn)++);
    while (variant && (!variant->available || strcmp(variant->operation, "edit") != 0));
    const char *name = variant ? variant->name : NULL;
    assert_ok(tw_force_variant(context, "edit", name));
    return name;
}

char *random_dna(size_t length, uint64_t seed) {
    char *bases = malloc(length + 1);
    if (!bases)
        abort();
    for (size_t i = 0; i < length; i++)
        bases[i] = "ACGT"[tw_random_below(&seed, 4)];
    return bases;
}

/* A scan whose input comes in parts has the bits of the whole, under every variant. */
#include "recipe.h"

enum { COUNT = 90000 };

/* A part holds the starts from its first item on, so one at that item follows an empty segment. Or,
 * with `early`, those up to its end, so that one there is an empty segment at the end. */
static tw_segments segments_of(const call *whole, int64_t first, int64_t end, bool early,
                               int64_t *offsets) {
    tw_segments part = {offsets, 1};
    offsets[0] = 0;
    for (int64_t s = 1; s < whole->segments; s++) {
        const int64_t start = whole->offsets[s];
        if (start - early >= first && start - early < end)
            offsets[part.count++] = start - first;
    }
    offsets[part.count] = end - first;
    return part;
}

static void assert_in_parts(const call *whole, uint64_t seed, const char *variant) {
    const int size = tw_type_size(whole->type);
    char *output = allocate((size_t)COUNT * (size_t)size);
    int64_t *offsets = allocate((size_t)(whole->segments + 3) * sizeof *offsets);
    tw_scan_carry carry = TW_SCAN_CARRY_INIT;
    const bool early = seed % 2;
    memcpy(output, whole->input, (size_t)COUNT * (size_t)size);
    for (int64_t first = 0, end; first < COUNT; first = end) {
        const int64_t lengths[] = {0, 1, 7, 300, 4096 - first % 4096, 33333};
        end = first + lengths[tw_random_below(&seed, TW_COUNT(lengths))];
        end = TW_MIN(end, COUNT);
        const tw_scan_options options = {sizeof options, whole->op, whole->exclusive,
                                         segments_of(whole, first, end, early, offsets), &carry};
        char *part = output + first * size;
        assert_ok(tw_scan(context, TW_MEMORY_HOST, whole->type, end - first, part, part, &options));
    }
    if (memcmp(output, whole->output, (size_t)COUNT * (size_t)size) != 0)
        fail_msg("%s: type %d, operator %d, exclusive %d, %d segments", variant, whole->type,
                 whole->op, whole->exclusive, (int)whole->segments);
    free(offsets);
    free(output);
}

static void parts_give_the_bits_of_the_whole(void **state) {
    static const cuts kinds[] = {WHOLE, SHORT, LONG};
    for (int i = 0; i < 6 * 3 * 2 * 3; i++) {
        const recipe wanted = {
            {"scan", (tw_type)(i % 6), .exclusive = i / 18 % 2, .op = (tw_scan_op)(i / 6 % 3)},
            i % 5 ? UNIFORM : RARELY_SPECIAL,
            .cuts = kinds[i / 36]};
        const call whole = draw_answer(&wanted, COUNT, (uint64_t)i);
        const char *variant;
        for (int turn = 0; (variant = force_next_variant("scan", &turn));)
            assert_in_parts(&whole, (uint64_t)i + (uint64_t)turn, variant);
        if (tw_force_variant(context, "scan", "portable-blocks:threads=3") == TW_OK &&
            !tw_get_info(context)->gpu_name)
            assert_in_parts(&whole, (uint64_t)i, "three threads");
        assert_ok(tw_force_variant(context, "scan", NULL));
        free_answer(&whole);
    }
}

static void options_from_before_the_carry_still_work(void **state) {
    const tw_scan_options old = {offsetof(tw_scan_options, carry), .carry = (tw_scan_carry *)1};
    int32_t sums[] = {1, 2, 3};
    assert_ok(tw_scan(context, TW_MEMORY_HOST, TW_INT32, 3, sums, sums, &old));
    assert_int_equal(sums[2], 6);
}

static void gpu_memory_takes_no_carry(void **state) {
    tw_scan_carry carry = TW_SCAN_CARRY_INIT;
    const tw_scan_options options = {sizeof options, .carry = &carry};
    assert_refused(tw_scan(context, TW_MEMORY_GPU, TW_INT32, 0, NULL, NULL, &options),
                   TW_ERROR_ARGUMENT, "host memory");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_give_the_bits_of_the_whole),
        cmocka_unit_test(options_from_before_the_carry_still_work),
        cmocka_unit_test(gpu_memory_takes_no_carry),
    };
    open_context(argv[argc - 1]);
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}

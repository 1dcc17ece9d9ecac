#include "recipe.h"

#include "primitive/values.h"

static tw_value from_integer(tw_type type, int64_t number) {
    return tw_is_float(type) ? tw_from_double(type, (double)number) : (tw_value){.int64 = number};
}

static tw_value draw_value(tw_type type, spread kind, int64_t index, uint64_t bits) {
    static const double specials[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, -NAN};
    if (kind == RARELY_SPECIAL)
        kind = bits % 101 == 0 ? FEW : bits % 10007 == 0 ? SPECIAL : UNIFORM;
    switch (kind) {
    case UNIFORM:
        if (!tw_is_float(type))
            return (tw_value){bits};
        return tw_from_double(type, (double)(int64_t)bits * 0x1p-83 * (double)(1ULL << bits % 41));
    case FEW:
        return from_integer(type, (int64_t)(bits % 7));
    case SKEWED:
        return from_integer(type, (int64_t)(bits >> 33 >> bits % 32));
    case RISING:
        return from_integer(type, index);
    case CONSTANT:
        return from_integer(type, 42);
    default:
        return bits % 13 < 6 ? tw_from_double(type, specials[bits % 13]) : (tw_value){bits};
    }
}

static void cut(call *job, cuts kind) {
    int64_t *offsets = allocate((size_t)(job->count / 8 + 100) * sizeof *offsets);
    const int64_t quarter = job->count / 4;
    int64_t at = offsets[0] = 0;
    for (int huge = 0; at < job->count; offsets[++job->segments] = TW_MIN(at, job->count)) {
        const bool due =
            kind == MIXED && huge < 3 && at > job->count / 16 + huge * (job->count / 16 + quarter);
        huge += due;
        const int64_t limit = kind == LONG   ? quarter
                              : kind == TINY ? 9 + job->segments / 64 % 29
                                             : 41;
        if (kind == SWELLING || kind == SMALL) {
            const int64_t length = 1 + at * (kind == SMALL ? 300 : 9000) / job->count;
            at += length - (int64_t)(hash(job->segments) % 3 % (uint64_t)length);
        } else {
            at += due ? quarter : (int64_t)(hash(job->segments) % (uint64_t)limit);
        }
    }
    job->offsets = offsets;
}

static void fill(const call *job, spread kind, uint64_t seed) {
    const int size = tw_type_size(job->type);
#pragma omp parallel for
    for (int64_t i = 0; i < job->count; i++) {
        const uint64_t bits = hash(i + (int64_t)(seed << 40));
        tw_set_value(job->arrays[INPUT], size, i, draw_value(job->type, kind, i, bits));
        if (job->value_size)
            tw_set_value(job->arrays[EXTRA], job->value_size, i, (tw_value){hash((int64_t)bits)});
        else if (job->extra)
            ((uint8_t *)job->arrays[EXTRA])[i] = bits >> 63 ? (uint8_t)(bits >> 8) : 0;
    }
}

call draw_answer(const recipe *wanted, int64_t count, uint64_t seed) {
    call job = wanted->shape;
    job.count = count;
    const bool has[ARRAYS] = {[INPUT] = true,
                              [EXTRA] = job.value_size || job.keep == TW_KEEP_MASK,
                              [OUTPUT] = true,
                              [SECOND] = job.value_size || wanted->indices,
                              [KEPT] = strcmp(job.operation, "compact") == 0};
    for (int a = 0; a < ARRAYS; a++)
        job.arrays[a] = has[a] ? allocate(array_bytes(&job, a)) : NULL;
    fill(&job, wanted->spread, seed);
    if (wanted->cuts != WHOLE)
        cut(&job, wanted->cuts);

    tw_context *cpu = tw_create();
    assert_int_equal(tw_set_device(cpu, TW_DEVICE_CPU, 0), TW_OK);
    if (run_call(cpu, &job) != TW_OK)
        fail_msg("on the CPU: %s", tw_message(cpu));
    tw_destroy(cpu);
    return job;
}

void free_answer(const call *answer) {
    for (int a = 0; a < ARRAYS; a++)
        free(answer->arrays[a]);
}

#include "call.h"

#include <inttypes.h>

enum { GUARD = 4096, GUARD_BYTE = 0xA5 };

size_t array_bytes(const call *job, int array) {
    const int64_t size = tw_type_size(job->type);
    const int64_t bytes[ARRAYS] = {[INPUT] = job->count * size,
                                   [EXTRA] = job->count * (job->value_size ? job->value_size : 1),
                                   [OFFSETS] = (job->segments + 1) * 8,
                                   [OUTPUT] = job->count * size,
                                   [SECOND] = job->count * (job->value_size ? job->value_size : 8),
                                   [KEPT] = 8};
    return (size_t)bytes[array];
}

tw_status run_call(tw_context *on, const call *job) {
    void *const *to = job->arrays;
    const tw_segments segments = {job->offsets, job->segments};
    if (strcmp(job->operation, "scan") == 0) {
        const tw_scan_options options = {sizeof options, job->op, job->exclusive, segments, NULL};
        return tw_scan(on, job->memory, job->type, job->count, job->input, to[OUTPUT], &options);
    }
    if (strcmp(job->operation, "compact") == 0) {
        const tw_compact_options options = {sizeof options, job->keep, job->partition, job->value,
                                            job->extra};
        const tw_compact_results results = {sizeof results, to[KEPT], to[OUTPUT], to[SECOND]};
        return tw_compact(on, job->memory, job->type, job->count, job->input, &options, &results);
    }
    const tw_sort_options options = {sizeof options, job->descending, segments};
    if (job->value_size)
        return tw_sort_pairs(on, job->memory, job->type, job->count, job->input, to[OUTPUT],
                             (size_t)job->value_size, job->extra, to[SECOND], &options);
    if (job->second)
        return tw_sort_indices(on, job->memory, job->type, job->count, job->input, to[OUTPUT],
                               to[SECOND], &options);
    return tw_sort(on, job->memory, job->type, job->count, job->input, to[OUTPUT], &options);
}

/* Arrays are cleared and compared in pieces, through these. */
enum { PIECE = 32 << 20 };
static char fetched[PIECE];

static const char *guard_bytes(size_t bytes) {
    static char guards[PIECE];
    static size_t filled;
    if (bytes > filled) {
        memset(guards, GUARD_BYTE, bytes);
        filled = bytes;
    }
    return guards;
}

static void put(tw_memory memory, void *to, const void *from, size_t bytes) {
    if (memory == TW_MEMORY_GPU)
        assert_ok(tw_gpu_upload(context, to, from, bytes));
    else
        memcpy(to, from, bytes);
}

static void clear(tw_memory memory, char *to, size_t bytes) {
    for (size_t at = 0; at < bytes; at += PIECE) {
        const size_t piece = TW_MIN(bytes - at, PIECE);
        put(memory, to + at, guard_bytes(piece), piece);
    }
}

static size_t first_difference(const char *a, const char *b, size_t bytes) {
    enum { BLOCK = 1 << 20 };
    size_t first = bytes;
#pragma omp parallel for reduction(min : first) if (bytes > 4 * (size_t)BLOCK)
    for (size_t block = 0; block < bytes; block += BLOCK) {
        if (memcmp(a + block, b + block, TW_MIN(bytes - block, BLOCK)) == 0)
            continue;
        size_t at = block;
        while (a[at] == b[at])
            at++;
        first = TW_MIN(first, at);
    }
    return first;
}

/* How many bytes at the start of `got` equal those of `wanted`, or guard bytes if that is NULL. */
static size_t matching(tw_memory memory, const char *got, const char *wanted, size_t bytes) {
    for (size_t at = 0; at < bytes; at += PIECE) {
        const size_t piece = TW_MIN(bytes - at, PIECE);
        if (memory == TW_MEMORY_GPU)
            assert_ok(tw_gpu_download(context, fetched, got + at, piece));
        const size_t same = first_difference(memory == TW_MEMORY_GPU ? fetched : got + at,
                                             wanted ? wanted + at : guard_bytes(piece), piece);
        if (same < piece)
            return at + same;
    }
    return bytes;
}

call place_call(const call *answer, tw_memory memory) {
    call placed = *answer;
    placed.memory = memory;
    for (int a = 0; a < ARRAYS; a++) {
        if (!answer->arrays[a])
            continue;
        const size_t bytes = array_bytes(answer, a);
        void *room = NULL;
        if (memory == TW_MEMORY_GPU)
            assert_ok(tw_gpu_alloc(context, GUARD + bytes + GUARD, &room));
        else
            room = allocate(GUARD + bytes + GUARD);
        clear(memory, room, GUARD);
        clear(memory, (char *)room + GUARD + bytes, GUARD);
        placed.arrays[a] = (char *)room + GUARD;
    }
    write_inputs(&placed, answer);
    clear_outputs(&placed);
    return placed;
}

void write_inputs(const call *placed, const call *answer) {
    for (int a = INPUT; a < OUTPUT; a++)
        if (placed->arrays[a])
            put(placed->memory, placed->arrays[a], answer->arrays[a], array_bytes(placed, a));
}

void clear_outputs(const call *placed) {
    for (int a = OUTPUT; a < ARRAYS; a++)
        if (placed->arrays[a])
            clear(placed->memory, placed->arrays[a], array_bytes(placed, a));
}

static const char *const names[ARRAYS] = {"input",  "mask or values",    "offsets",
                                          "output", "indices or values", "count"};

void remove_call(const call *placed) {
    for (int a = 0; a < ARRAYS; a++) {
        char *array = placed->arrays[a];
        if (!array)
            continue;
        if (matching(placed->memory, array - GUARD, NULL, GUARD) < GUARD ||
            matching(placed->memory, array + array_bytes(placed, a), NULL, GUARD) < GUARD)
            fail_msg("%s wrote outside its %s", placed->operation, names[a]);
        if (placed->memory == TW_MEMORY_GPU)
            assert_ok(tw_gpu_free(context, array - GUARD));
        else
            free(array - GUARD);
    }
}

void assert_outputs(const call *placed, const call *answer, const char *variant) {
    call filled = *answer;
    if (answer->kept && !answer->partition)
        filled.count = *answer->kept;
    for (int a = KEPT; a >= OUTPUT; a--) {
        const char *got = placed->arrays[a];
        if (!got)
            continue;
        const size_t bytes = array_bytes(placed, a);
        const size_t written = array_bytes(&filled, a);
        size_t same = matching(placed->memory, got, answer->arrays[a], written);
        if (same == written)
            same += matching(placed->memory, got + written, NULL, bytes - written);
        if (same < bytes)
            fail_msg("%s %s, type %d, %" PRId64 " items, %" PRId64
                     " segments: wrong %s at byte %zu",
                     answer->operation, variant ? variant : "as planned", answer->type,
                     answer->count, answer->segments, names[a], same);
    }
}

void assert_answer_in(const call *answer, tw_memory memory) {
    const call placed = place_call(answer, memory);
    int takers = 0;
    const char *variant;
    for (int turn = 0; (variant = force_next_variant(answer->operation, &turn));) {
        if (takers)
            clear_outputs(&placed);
        if (accepted(run_call(context, &placed))) {
            assert_outputs(&placed, answer, variant);
            takers++;
        }
    }
    assert_true(takers > 0);
    remove_call(&placed);
}

void assert_answer(const call *answer) {
    assert_answer_in(answer, TW_MEMORY_HOST);
    if (tw_get_info(context)->gpu_name)
        assert_answer_in(answer, TW_MEMORY_GPU);
}

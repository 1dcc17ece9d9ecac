/* Nearly equal pairs: for each cost in turn, the furthest row that it reaches on each diagonal
 * (Ukkonen, 1985). Matches go by a vector of bytes at a time, so a pair costs one reading and the
 * square of its distance. Pairs for which that is too much are left to the other kernels. */
#include "edit/cpu/kernel.h"
#include "edit/cpu/leftovers.h"

enum { UNDECIDED = -1, UNREACHED = INT32_MIN / 2, FIRST_LOOK = 16, REPORT_COSTS = 256 };

typedef struct {
    tw_edit_kernel kernel;
    int32_t reach; /* the largest distance that is worth finding this way */
} furthest;

#ifdef __AVX2__
enum { WINDOW = 32 };

static inline int64_t equal_in_window(const uint8_t *a, const uint8_t *b) {
    const __m256i equal = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)a),
                                            _mm256_loadu_si256((const __m256i *)b));
    return __builtin_ctzll(~(uint64_t)(uint32_t)_mm256_movemask_epi8(equal));
}
#else
enum { WINDOW = 8 };

static inline int64_t equal_in_window(const uint8_t *a, const uint8_t *b) {
    uint64_t words[2];
    memcpy(&words[0], a, WINDOW);
    memcpy(&words[1], b, WINDOW);
    return words[0] == words[1] ? WINDOW : __builtin_ctzll(words[0] ^ words[1]) / 8;
}
#endif

/* How many of `most` bytes agree. `slack` more may be read. */
TW_ALWAYS_INLINE int64_t equal_bytes(const uint8_t *a, const uint8_t *b, int64_t most, int slack) {
    int64_t equal = 0;
    for (; equal + WINDOW <= most + slack; equal += WINDOW) {
        const int64_t more = equal_in_window(a + equal, b + equal);
        if (more < WINDOW)
            return TW_MIN(equal + more, most);
    }
    while (equal < most && a[equal] == b[equal])
        equal++;
    return TW_MIN(equal, most);
}

/* `rows` has an entry for each diagonal, up to one beyond the reach on either side of 0. A cost
 * visits only those from which the goal is still in reach. */
TW_ALWAYS_INLINE int32_t distance_of(const furthest *f, int64_t slot, const tw_edit_pair *pair,
                                     int size, int32_t *rows) {
    const int32_t m = pair->m;
    const int32_t n = pair->n;
    const int32_t goal = n - m;
    const int32_t most = TW_MIN(pair->limit, f->reach);
    const uint8_t *const pattern = pair->pattern;
    const uint8_t *const text = pair->text;
    const bool has_slack =
        tw_edit_readable(&f->kernel, (uintptr_t)(pattern + (int64_t)m * size), WINDOW) &&
        tw_edit_readable(&f->kernel, (uintptr_t)(text + (int64_t)n * size), WINDOW);
    rows[0] = -1;
    for (int32_t cost = 0; goal <= most && cost <= most; cost++) {
        rows[-cost - 1] = rows[cost + 1] = UNREACHED;
        const int32_t low = TW_MAX(-cost, goal - (most - cost));
        const int32_t high = TW_MIN(cost, goal + (most - cost));
        int32_t deepest = 0;
        for (int32_t k = low, left = rows[low - 1]; k <= high; k++) {
            const int32_t end = TW_MIN(m, n - k);
            const int32_t below = TW_MAX(rows[k], rows[k + 1]) + 1;
            const int64_t row = TW_MIN(TW_MAX(left, below), end);
            const int64_t equal = equal_bytes(pattern + row * size, text + (row + k) * size,
                                              (end - row) * size, has_slack ? WINDOW - 1 : 0);
            left = rows[k];
            rows[k] = (int32_t)(row + (int64_t)((uint64_t)equal / (unsigned)size));
            deepest = TW_MAX(deepest, rows[k]);
        }
        if (cost >= goal && rows[goal] == m)
            return cost;
        /* At this pace the reach will be spent on under a third of the rows. */
        if (most < pair->limit && cost >= FIRST_LOOK &&
            (int64_t)cost * m / 3 > (int64_t)most * deepest)
            break;
        if (cost % REPORT_COSTS == REPORT_COSTS - 1 &&
            !tw_edit_report(&f->kernel, slot, 1, (double)deepest / m))
            return UNDECIDED;
    }
    return most < pair->limit ? UNDECIDED : most + 1;
}

static void run_pairs(const void *shared, void *scratch, int64_t first, int64_t end) {
    const furthest *f = shared;
    const tw_edit_job *job = &f->kernel.job;
    int32_t *rows = (int32_t *)scratch + f->reach + 1;
    for (int64_t slot = first; slot < end; slot++) {
        const int64_t index = tw_edit_index(f->kernel.problem, slot);
        const tw_edit_pair pair = tw_edit_pair_at(job, index);
        const int32_t distance = !pair.m                 ? 0
                                 : job->symbol_size == 1 ? distance_of(f, slot, &pair, 1, rows)
                                                         : distance_of(f, slot, &pair, 4, rows);
        if (distance != UNDECIDED)
            tw_edit_store(job, index, &pair, distance, 0);
        f->kernel.decided[slot] = distance != UNDECIDED;
    }
}

/* What is left is not as alike as the probes made it look. */
static tw_status finish(tw_context *context, const void *untyped, const tw_plan *plan) {
    tw_edit_problem rest = *(const tw_edit_problem *)untyped;
    rest.divergence = 0;
    return tw_edit_finish_leftovers(context, &rest, plan);
}

tw_status TW_SIMD_NAME(tw_edit_run_furthest)(tw_context *context, const void *untyped,
                                             const tw_plan *plan) {
    const tw_edit_problem *problem = untyped;
    const tw_machine machine = tw_machine_of(context);
    furthest f = {tw_edit_kernel_for(context, problem, 1),
                  tw_edit_furthest_reach(&machine, plan->variant->isa, problem)};
    tw_loop loop = tw_planned_loop(plan, problem->pairs, run_pairs, &f);
    loop.scratch_bytes = (2 * (size_t)f.reach + 3) * sizeof(int32_t);
    return tw_edit_run_with_leftovers(context, problem, plan, &loop, &f.kernel.decided, finish);
}

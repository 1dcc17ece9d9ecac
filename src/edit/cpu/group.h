/* For the kernels in which each lane owns a pair: the pairs of one vector. */
#ifndef TW_EDIT_CPU_GROUP_H
#define TW_EDIT_CPU_GROUP_H

#include "edit/cpu/kernel.h"

/* A row or a column for each lane. */
typedef int32_t tw_edit_places __attribute__((vector_size(sizeof(tw_u32v))));

typedef enum tw_edit_role { TW_EDIT_PATTERNS, TW_EDIT_TEXTS } tw_edit_role;

typedef struct tw_edit_lineup {
    tw_edit_places lengths;
    const uint8_t *symbols[TW_LANES];
} tw_edit_lineup;

typedef struct tw_edit_group {
    tw_edit_lineup strings[2]; /* by role */
    /* Whether all lanes are packed at once. Each then has a string, if only an empty one, with 32
     * symbols at either end that may be read. */
    bool together;
    int64_t first_slot;
    int count;
    int32_t columns; /* of the longest */
    int64_t indexes[TW_LANES];
    tw_edit_pair pairs[TW_LANES];
} tw_edit_group;

static inline bool tw_edit_has_room(const tw_edit_kernel *kernel, const uint8_t *string,
                                    int32_t length) {
    const int64_t size = kernel->job.symbol_size;
    return tw_edit_readable(kernel, (uintptr_t)string - (uintptr_t)(32 * size),
                            (length + 64) * size);
}

static inline void tw_edit_line_up(tw_edit_group *group, int lane, const tw_edit_pair *pair) {
    group->strings[TW_EDIT_PATTERNS].symbols[lane] = pair->pattern;
    group->strings[TW_EDIT_PATTERNS].lengths[lane] = pair->m;
    group->strings[TW_EDIT_TEXTS].symbols[lane] = pair->text;
    group->strings[TW_EDIT_TEXTS].lengths[lane] = pair->n;
}

/* Past the problem's last pair the group is empty. */
static inline void tw_edit_load_group(const tw_edit_kernel *kernel, int64_t number,
                                      tw_edit_group *group) {
    const tw_edit_problem *problem = kernel->problem;
    const tw_edit_job *job = &kernel->job;
    group->first_slot = number * TW_LANES;
    group->count = (int)TW_CLAMP(problem->pairs - group->first_slot, 0, TW_LANES);
    group->columns = 0;
    const bool prefetches =
        problem->order && !job->spans && group->first_slot + 2 * TW_LANES <= problem->pairs;
    const uint8_t *any = NULL;
    int in_use = 0;
    bool roomy = !job->backward && !job->iupac;
    for (int lane = 0; lane < group->count; lane++) {
        if (prefetches) {
            const int64_t later = problem->order[group->first_slot + TW_LANES + lane];
            __builtin_prefetch(job->query_offsets + later);
            __builtin_prefetch(job->target_offsets + later * job->target_step);
            __builtin_prefetch(job->distances + later);
        }
        group->indexes[lane] = tw_edit_index(problem, group->first_slot + lane);
        const tw_edit_pair pair = group->pairs[lane] = tw_edit_take_pair(job, group->indexes[lane]);
        group->columns = TW_MAX(group->columns, pair.n);
        if (!pair.pattern)
            continue;
        tw_edit_line_up(group, lane, &pair);
        any = pair.text;
        in_use++;
        roomy = roomy && tw_edit_has_room(kernel, pair.pattern, pair.m) &&
                tw_edit_has_room(kernel, pair.text, pair.n);
    }
    group->together = roomy && 2 * in_use > TW_LANES;
    for (int lane = 0; in_use < TW_LANES && lane < TW_LANES; lane++)
        if (lane >= group->count || !group->pairs[lane].pattern)
            tw_edit_line_up(group, lane, &(tw_edit_pair){.pattern = any, .text = any});
}

/* Writes the bit planes of 32 symbols of each lane's pattern or text, from its position, to
 * out[plane * stride]. Positions outside a string give bits of no meaning. It asks for the same
 * symbols of the `next` group, unless that is NULL. */
void TW_SIMD_NAME(tw_edit_pack_group)(const tw_edit_kernel *kernel, const tw_edit_group *group,
                                      const tw_edit_group *next, tw_edit_role role,
                                      tw_edit_places positions, tw_u32v *out, size_t stride);

static inline void tw_edit_pack_columns(const tw_edit_kernel *kernel, const tw_edit_group *group,
                                        const tw_edit_group *next, int32_t column, tw_u32v *out) {
    TW_SIMD_NAME(tw_edit_pack_group)
    (kernel, group, next, TW_EDIT_TEXTS, (tw_edit_places){0} + column, out, 1);
}

/* tw_edit_load_rows for all lanes. */
static inline void tw_edit_load_group_rows(const tw_edit_kernel *kernel, const tw_edit_group *group,
                                           const tw_edit_group *next, tw_edit_places tops,
                                           tw_edit_strip *strip) {
    for (int word = 0; word < kernel->words; word++, tops += 32) {
        const tw_u32v some = (tw_splat(1) << ((tw_u32v)-tops & 31)) - 1;
        strip->padding[word] = (some | (tw_u32v)(tops <= -32)) & (tw_u32v)(tops < 0);
        TW_SIMD_NAME(tw_edit_pack_group)
        (kernel, group, next, TW_EDIT_PATTERNS, tops, &strip->planes[0][word], TW_EDIT_MAX_WORDS);
    }
}

/* For a kernel that leaves some pairs to another: stores a result, and notes that it did. */
static inline void tw_edit_decide(const tw_edit_kernel *kernel, const tw_edit_group *group,
                                  int lane, int32_t distance, int32_t end) {
    tw_edit_store(&kernel->job, group->indexes[lane], &group->pairs[lane], distance, end);
    kernel->decided[group->first_slot + lane] = true;
}

/* For a kernel that goes once along a group's columns: reports now and then. */
static inline bool tw_edit_report_column(const tw_edit_kernel *kernel, const tw_edit_group *group,
                                         int32_t column) {
    return (column / TW_EDIT_TILE_COLUMNS + 1) % TW_EDIT_REPORT_CHUNKS ||
           tw_edit_report(kernel, group->first_slot, group->count, (double)column / group->columns);
}

#endif

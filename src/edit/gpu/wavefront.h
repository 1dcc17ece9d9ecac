/* What the wavefront variant's host side and its cost model share.
 *
 * The first pass has the planned setting, and a band for a distance of `band` percent of the rows.
 * Its result bounds the distance from above. So where the band was too narrow, a pass with that
 * bound is the last, and its words and warps are chosen anew for it. Where either pass is so wide
 * that a quarter of its band would take under a third of its time, that is tried first. */
#ifndef TW_EDIT_GPU_WAVEFRONT_H
#define TW_EDIT_GPU_WAVEFRONT_H

#include "edit/gpu/shapes.h"
#include "edit/variants.h"

extern const tw_edit_shape tw_edit_wavefront_shapes[];

static inline int32_t tw_edit_wavefront_strips(int32_t m, int ends, int words) {
    return tw_edit_strip_count(TW_CEIL_DIV(m, ends), TW_WARP * 32 * words);
}

static inline double tw_edit_first_limit(const tw_edit_job *job, double m, double least,
                                         double limit, const tw_setting *setting) {
    double k = least + m * setting->values[TW_EDIT_BAND] / 100;
    return tw_edit_takes_one_pass(job) ? limit : TW_MIN(k, limit);
}

/* Gives `setting` the best words and warps for a pass with the limit `k`, and returns its seconds.
 */
double tw_edit_plan_pass(const tw_gpu_model *gpu, const tw_variant *variant,
                         const tw_edit_problem *problem, double k, tw_setting *setting);

/* The share of `room`, the limit above the floor, that the next pass should get: 1, 1/4, 1/16 and
 * so on. A room of `tried` has failed. */
double tw_edit_share_to_try(const tw_gpu_model *gpu, const tw_plan *plan,
                            const tw_edit_problem *problem, double room, double tried);

#endif

#include "viterbi/gpu/census.h"

#include "cuda/gpu.h"
#include "primitive/types.h"
#include "viterbi/gpu/arguments.h"

extern const tw_gpu_image tw_image_viterbi_matrix;

tw_status tw_count_transitions_on_gpu(tw_context *context, const tw_scores *scores,
                                      tw_transition_census *census) {
    const tw_gpu_kernel kernel = {&tw_image_viterbi_matrix, "census", TW_MATRIX_THREADS, 0};
    const size_t degree_bytes = (size_t)scores->states * sizeof(int32_t);
    tw_census_arguments arguments = {.transitions = scores->transitions, .states = scores->states};
    unsigned long long highest = 0;
    TW_TRY(tw_gpu_scratch(context, sizeof highest + degree_bytes, &arguments.highest));
    TW_TRY(tw_gpu_zero(context, arguments.highest, sizeof highest + degree_bytes));
    arguments.degrees = (int32_t *)(arguments.highest + 1);
    const int64_t blocks = (int64_t)TW_CEIL_DIV(scores->states, TW_MATRIX_THREADS) *
                           TW_CEIL_DIV(scores->states, TW_CENSUS_ROWS);
    TW_TRY(tw_gpu_launch(context, &kernel, blocks, &arguments));
    TW_TRY(tw_gpu_copy_out(context, &highest, arguments.highest, sizeof highest));
    census->highest = tw_double_of(tw_unrank64(tw_order_of(TW_FLOAT64, false), highest));
    census->valid = census->highest < INFINITY;
    return tw_gpu_copy_out(context, census->degrees, arguments.degrees, degree_bytes);
}

// The kernels before and after a wavefront: one lists the tasks, and one reads their results or
// margins.
//
// A strip leaves the edges to the left of its band as they are, and there every row below costs one
// more. So the score in the last row at column j is the number of rows plus the sum of the first j
// steps of the edge row, whichever strips left them. With two ends, the distance is the least, over
// j, of the top half's score at j and the bottom half's at n - j. A block owns a task, and a thread
// a stretch of its columns.
#include "edit/gpu/strip.cuh"
#include "edit/last_row.h"

extern "C" __global__ void
list_tasks(const __grid_constant__ tw_edit_wavefront_arguments arguments) {
    const uint32_t task = blockIdx.x * blockDim.x + threadIdx.x;
    if (task >= arguments.task_count)
        return;
    const int64_t slot = arguments.first_slot + task;
    const int64_t index = arguments.order ? arguments.order[slot] : slot;
    arguments.tasks[task] = {tw_edit_pair_at(&arguments.job, index), index, 0, 0, 0};
}

namespace {

// Chunks that no strip reached lie beyond the band.
__device__ Edge edge_at(const unsigned long long *edges, int chunk) {
    if (chunk < 0)
        return 0;
    return edges[chunk] >> 32 ? static_cast<Edge>(edges[chunk]) : all_plus;
}

struct Steps {
    uint32_t plus, minus; // the first column is lowest
    __device__ int at(int column) const {
        return static_cast<int>(plus >> column & 1) - static_cast<int>(minus >> column & 1);
    }
};

// The steps of the backward half that lie under a forward chunk. Their order is reversed twice.
__device__ Steps backward_steps(const unsigned long long *edges, int n, int chunk) {
    const int first = n - TW_EDIT_CHUNK * (chunk + 1);
    const Edge left = edge_at(edges, first >> 4);
    const Edge right = edge_at(edges, (first >> 4) + 1);
    const int shift = TW_EDIT_CHUNK - (first & 15);
    return {__byte_perm(right, left, 0x7632) >> shift, __byte_perm(right, left, 0x5410) >> shift};
}

// Over a stretch of columns: the sum of the forward steps less the backward ones, its least prefix,
// and the sum of the backward steps.
struct Stretch {
    int sum, least, least_column, backward_sum;
};

__device__ Stretch walk(const unsigned long long *edges, int n, bool two_ends, int first, int end) {
    Stretch stretch = {0, 0, first * TW_EDIT_CHUNK, 0};
    for (int chunk = first; chunk < end; chunk++) {
        const Edge edge = edge_at(edges, chunk);
        const Steps forward = {plus_bits(edge), minus_bits(edge)};
        const Steps backward =
            two_ends ? backward_steps(edges + tw_edit_edges_per_end(n), n, chunk) : Steps{};
        const int width = min(TW_EDIT_CHUNK, n - chunk * TW_EDIT_CHUNK);
        for (int column = 0; column < width; column++) {
            stretch.sum += forward.at(column) - backward.at(column);
            stretch.backward_sum += backward.at(column);
            if (stretch.sum < stretch.least) {
                stretch.least = stretch.sum;
                stretch.least_column = chunk * TW_EDIT_CHUNK + column + 1;
            }
        }
    }
    return stretch;
}

} // namespace

extern "C" __global__ void __launch_bounds__(TW_EDIT_HELPER_BLOCK)
    read_results(const __grid_constant__ tw_edit_wavefront_arguments arguments) {
    __shared__ Stretch stretches[TW_EDIT_HELPER_BLOCK];
    tw_edit_task &task = arguments.tasks[blockIdx.x];
    const int thread = static_cast<int>(threadIdx.x);
    const int chunks = TW_CEIL_DIV(task.pair.n, TW_EDIT_CHUNK);
    const int share = TW_CEIL_DIV(chunks, TW_EDIT_HELPER_BLOCK);
    const bool two_ends = arguments.ends == 2;
    stretches[thread] = walk(arguments.edges + task.first_edge, task.pair.n, two_ends,
                             thread * share, min((thread + 1) * share, chunks));

    for (int width = 1; width < TW_EDIT_HELPER_BLOCK; width *= 2) {
        __syncthreads();
        if (thread % (2 * width) == 0) {
            Stretch &left = stretches[thread];
            const Stretch &right = stretches[thread + width];
            if (left.sum + right.least < left.least) {
                left.least = left.sum + right.least;
                left.least_column = right.least_column;
            }
            left.sum += right.sum;
            left.backward_sum += right.backward_sum;
        }
    }
    if (thread == 0) {
        const Stretch &all = stretches[0];
        const bool last_column = arguments.job.mode == TW_EDIT_GLOBAL && !two_ends;
        task.distance = task.pair.m + all.backward_sum + (last_column ? all.sum : all.least);
        if (tw_edit_task_decided(&task))
            tw_edit_store(&arguments.job, task.index, &task.pair, task.distance, all.least_column);
    }
}

extern "C" __global__ void __launch_bounds__(TW_EDIT_HELPER_BLOCK)
    read_margins(const __grid_constant__ tw_edit_wavefront_arguments arguments) {
    __shared__ int sums[TW_EDIT_HELPER_BLOCK];
    const tw_edit_task &task = arguments.tasks[blockIdx.x];
    const unsigned long long *edges = arguments.edges + task.first_edge;
    const int thread = static_cast<int>(threadIdx.x);
    const int chunks = TW_CEIL_DIV(task.pair.n, TW_EDIT_CHUNK);
    const int share = TW_CEIL_DIV(chunks, TW_EDIT_HELPER_BLOCK);
    const int first = thread * share;
    const int end = min(first + share, chunks);
    sums[thread] = walk(edges, task.pair.n, false, first, end).sum;
    __syncthreads();

    tw_edit_last_row row = tw_edit_row_from(first * TW_EDIT_CHUNK, task.pair.m);
    for (int before = 0; first < end && before < thread; before++)
        row.score += sums[before];
    for (int chunk = first; chunk < end; chunk++) {
        const Edge edge = edge_at(edges, chunk);
        tw_edit_read_row(&arguments.job, task.index, &row, plus_bits(edge), minus_bits(edge),
                         min(TW_EDIT_CHUNK, task.pair.n - row.column));
    }
    if (thread == 0)
        tw_edit_store(&arguments.job, task.index, &task.pair, 0, 0);
}

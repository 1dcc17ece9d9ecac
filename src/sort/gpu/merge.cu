// Merge sort in one launch. A block sorts a tile with the network. After that it makes each tile of
// a merge: two searches find the stretches of both runs that belong there, and with the second
// reversed they are one bitonic sequence.
//
// Blocks draw (step, chunk) tickets in order, and a step waits until all tickets of the steps
// before it are finished. Those are with blocks that already run, so the wait ends.
#include "sort/gpu/rearrange.cuh"

namespace {

struct Merging {
    static constexpr Reach reach = Reach::block;
    static constexpr bool any_order = false;
    Stretch left, right, output;
    int last_place;

    __device__ int entering(int place) const {
        return place < left.end ? place : last_place - (place - left.end);
    }
    __device__ Spot source(int place) const {
        return {(place < left.end ? left.shift : right.shift) + place, place < right.end};
    }
    __device__ Spot target(int place) const { return output.at(place); }
    template <class Item, int K> __device__ void run(Network<Item, K> &network) const {
        network.merge(static_cast<int>(blockDim.x));
    }
    static __device__ void meet() {} // a merge never works in place
};

// What makes up a chunk when runs of `run` keys are merged in pairs.
template <class Keys>
__device__ Merging find_stretches(const tw_merge_arguments &arguments, const void *array,
                                  tw_chunk chunk, int count, int64_t run) {
    __shared__ int64_t splits[2];
    const int64_t done = chunk.offset & (2 * run - 1);
    const int64_t pair = chunk.offset - done;
    const int64_t left_length = TW_MIN(run, chunk.length - pair);
    const int64_t right_length = TW_MIN(run, chunk.length - pair - left_length);
    const int64_t left = chunk.start + pair;
    const int64_t right = left + left_length;
    if (own_warp() < 2) { // how many of the first `taken` keys come from the left run
        const Keys kind(arguments.job);
        const auto *keys = static_cast<const typename Keys::Word *>(array);
        const int64_t taken = done + (own_warp() ? count : 0);
        const int64_t split = search_as_warp(
            TW_MAX(0, taken - right_length), TW_MIN(taken, left_length), [&](int64_t i) {
                return kind.rank(keys[left + i]) <= kind.rank(keys[right + taken - 1 - i]);
            });
        if (own_lane() == 0)
            splits[own_warp()] = split;
    }
    __syncthreads();
    // Bad offsets can leave the runs unsorted.
    const auto left_count = static_cast<int>(TW_CLAMP(splits[1] - splits[0], 0, count));
    return {Stretch::of(left + splits[0], left_count, 0),
            Stretch::of(right + done - splits[0], count - left_count, left_count),
            Stretch::of(chunk.start + chunk.offset, count, 0), (1 << arguments.tile_level) - 1};
}

template <class Keys>
__device__ void take_step(const tw_merge_arguments &arguments, int step, unsigned index) {
    const tw_sort_job &job = arguments.job;
    const int level = arguments.tile_level;
    const tw_chunk chunk = arguments.counts ? arguments.chunks[index]
                                            : tw_chunk{0, job.count, int64_t{index} << level};
    const int later = tw_merge_steps(chunk.length, level) - 1 - step;
    if (later < 0)
        return;
    const auto count = static_cast<int>(TW_MIN(chunk.length - chunk.offset, 1 << level));
    const tw_sort_arrays to = tw_sort_destination(&job, arguments.spare, later);
    if (step == 0)
        return rearrange<Keys>(job, tw_sort_input(&job), to,
                               OneSegment{static_cast<int>(blockDim.x),
                                          Stretch::of(chunk.start + chunk.offset, count, 0)});
    const tw_sort_arrays from = tw_sort_destination(&job, arguments.spare, later + 1);
    const int64_t run = int64_t{1} << (level + step - 1);
    rearrange<Keys>(job, from, to, find_stretches<Keys>(arguments, from.keys, chunk, count, run));
}

// Reports the block's last ticket finished if it had one, and waits until the next one may start.
// Both counters end the launch at 0: every block draws one ticket too many.
__device__ unsigned next_ticket(unsigned *counters, unsigned chunks, unsigned tickets,
                                bool had_one) {
    __shared__ unsigned ticket;
    __syncthreads();
    if (threadIdx.x == 0) {
        const unsigned drawn = atomicInc(&counters[0], tickets + gridDim.x - 1);
        if (had_one) {
            __threadfence();
            atomicInc(&counters[1], tickets - 1);
        }
        if (drawn >= chunks && drawn < tickets) {
            const volatile unsigned &finished = counters[1];
            while (finished < drawn - drawn % chunks) {
            }
            __threadfence();
        }
        ticket = drawn;
    }
    __syncthreads();
    return ticket;
}

template <class Keys> __device__ void merge(const tw_merge_arguments &arguments) {
    const int level = arguments.tile_level;
    const int64_t count = arguments.job.count;
    const tw_list_counts *listed = arguments.counts;
    const auto chunks = static_cast<unsigned>(
        listed ? TW_MIN(static_cast<int64_t>(listed->chunks), tw_chunk_room(count, level))
               : ((count - 1) >> level) + 1);
    if (chunks == 0)
        return;
    const unsigned tickets =
        chunks * tw_merge_steps(listed ? static_cast<int64_t>(listed->longest) : count, level);
    for (bool had_one = false;; had_one = true) {
        const unsigned ticket = arguments.board.tickets
                                    ? next_ticket(arguments.board.tickets, chunks, tickets, had_one)
                                    : had_one;
        if (ticket >= tickets)
            return;
        take_step<Keys>(arguments, static_cast<int>(ticket / chunks), ticket % chunks);
    }
}

} // namespace

TW_SORT_KERNELS(merge, tw_merge_arguments, TW_SORT_MOST_THREADS, 2)

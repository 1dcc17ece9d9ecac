// Segments of any mix of lengths. Each is padded to a power of two, its level, and shares the
// network with others of that level.
//
// A warp looks at up to 32 segments and sorts the short ones itself. It lists those that fit a tile
// for the blocks of the second kernel, and cuts the longer ones into chunks for the merge sort. So
// the work is spread by keys, whatever the lengths, and the host need not know them.
#include "sort/gpu/rearrange.cuh"

namespace {

// A listed segment is one word: its start above its length.
constexpr int length_bits = 16;

struct ShortSegments : Sorting {
    const Stretch *segments; // the warp's
    int first;               // the segments before them in the block

    __device__ Spot source(int place) const {
        const Stretch segment = segments[(place >> level) - first];
        return segment.at(place);
    }
    __device__ Spot target(int place) const { return source(place); }
    static __device__ void meet() { __syncwarp(); }
};

// Reserves places on a list for the warp.
__device__ int64_t reserve(unsigned long long *count, int64_t places) {
    const unsigned long long first = own_lane() == 0 ? atomicAdd(count, places) : 0;
    return static_cast<int64_t>(__shfl_sync(whole_warp, first, 0));
}

__device__ void list_chunks(const tw_merge_arguments &arguments, int64_t start, int64_t length) {
    const int level = arguments.tile_level;
    const int64_t chunks = ((length - 1) >> level) + 1;
    const int64_t first = reserve(&arguments.counts->chunks, chunks);
    const int64_t fitting = TW_MIN(chunks, tw_chunk_room(arguments.job.count, level) - first);
    for (int64_t i = own_lane(); i < fitting; i += TW_WARP)
        arguments.chunks[first + i] = {start, length, i << level};
    if (own_lane() == 0)
        atomicMax(&arguments.counts->longest, length);
}

// Sorts the segments of the lanes that `go`, which have the places from 0 on.
template <class Keys>
__device__ void sort_together(const tw_sort_job &job, int level, bool goes, int place,
                              int64_t start, int length) {
    __shared__ Stretch all[TW_SHORT_THREADS];
    Stretch *own = all + own_warp() * TW_WARP;
    const int first = (own_warp() << TW_SHORT_LEVEL) >> level;
    __syncwarp();
    own[own_lane()] = {};
    __syncwarp();
    if (goes)
        own[place] = Stretch::of(start, length, (first + place) << level);
    __syncwarp();
    rearrange<Keys, 1 << TW_LANE_LEVEL>(job, tw_sort_input(&job), tw_sort_destination(&job, {}, 0),
                                        ShortSegments{{level}, own, first});
}

template <class Keys> __device__ void sort_short(const tw_merge_arguments &arguments) {
    const tw_sort_job &job = arguments.job;
    const int64_t index = thread_in_grid() / TW_WARP * arguments.warp_segments + own_lane();
    int64_t start = 0;
    int64_t length = 0;
    if (own_lane() < arguments.warp_segments && index < job.segments.count) {
        start = job.segments.offsets[index];
        const int64_t end = job.segments.offsets[index + 1];
        length = start >= 0 && start <= end && end <= job.count ? end - start : 0;
    }
    int own_level = length ? tw_level_of(TW_MAX(length, 1 << TW_LANE_LEVEL)) : 0; // 0 once done

    while (const unsigned waiting = __ballot_sync(whole_warp, own_level)) {
        const int leader = __ffs(static_cast<int>(waiting)) - 1;
        const int level = __shfl_sync(whole_warp, own_level, leader);
        bool goes = own_level == level;
        const unsigned alike = __ballot_sync(whole_warp, goes);
        const int place = lanes_before(alike);
        if (level <= TW_SHORT_LEVEL) {
            goes = goes && place < 1 << (TW_SHORT_LEVEL - level);
            sort_together<Keys>(job, level, goes, place, start, static_cast<int>(length));
        } else if (level <= arguments.tile_level) {
            const int64_t room = tw_medium_room(job.count, level);
            const int64_t slot = reserve(&arguments.counts->medium[level], __popc(alike)) + place;
            if (goes && slot < room)
                arguments.medium[room + slot] =
                    static_cast<uint64_t>(start) << length_bits | length;
        } else {
            goes = own_lane() == leader;
            list_chunks(arguments, __shfl_sync(whole_warp, start, leader),
                        __shfl_sync(whole_warp, length, leader));
        }
        own_level = goes ? 0 : own_level;
    }
}

// The lists, one after the other, are cut into tiles, which the blocks take in turn.
template <class Keys> __device__ void sort_medium(const tw_merge_arguments &arguments) {
    const tw_sort_job &job = arguments.job;
    int64_t tile = blockIdx.x;
    for (int level = arguments.tile_level; level > TW_SHORT_LEVEL; level--) {
        const int64_t room = tw_medium_room(job.count, level);
        const int64_t listed = TW_MIN(static_cast<int64_t>(arguments.counts->medium[level]), room);
        const int sharing = arguments.tile_level - level;
        const int64_t tiles = (listed + (1 << sharing) - 1) >> sharing;
        for (; tile < tiles; tile += gridDim.x) {
            const int group = own_thread() * Keys::thread_items >> level;
            const int64_t slot = (tile << sharing) + group;
            const uint64_t word = slot < listed ? arguments.medium[room + slot] : 0;
            const Stretch segment = Stretch::of(static_cast<int64_t>(word >> length_bits),
                                                static_cast<uint16_t>(word), group << level);
            rearrange<Keys>(job, tw_sort_input(&job), tw_sort_destination(&job, {}, 0),
                            OneSegment{{level}, segment});
        }
        tile -= tiles;
    }
}

} // namespace

TW_SORT_KERNELS(sort_short, tw_merge_arguments, TW_SHORT_THREADS)
TW_SORT_KERNELS(sort_medium, tw_merge_arguments, TW_SORT_MOST_THREADS, 2)

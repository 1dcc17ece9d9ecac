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

// Each lane sorts its own segment, of at most `Most` keys, in its registers. `room` has the ranks.
template <int Most, class Room> __device__ void sort_own(Room room, int first, int length) {
    constexpr int places = Most <= 16 ? 16 : 32;
    Network<uint32_t, places> network;
#pragma unroll
    for (int k = 0; k < places; k++)
        network.items[k] = k < Most && k < length ? room(first + k) : UINT32_MAX;
    network.sort(1);
#pragma unroll
    for (int k = 0; k < Most; k++)
        if (k < length)
            room(first + k) = network.items[k];
}

// The warp's segments follow each other from lane 0's `start` on. They pass through shared memory
// as one run, so lengths that are mixed or far from a power of two waste little.
__device__ void sort_by_lanes(const tw_sort_job &job, int64_t start, int length, int longest) {
    const Plain32 kind(job);
    const int64_t base = __shfl_sync(whole_warp, start, 0);
    const int first = length ? static_cast<int>(start - base) : 0;
    const int count = warp_most(first + length);
    constexpr int networks = TW_SHORT_THREADS / TW_WARP * TW_WARP_ROOM(4, 1 << TW_LANE_LEVEL);
    uint32_t *ranks = launch_shared<uint32_t>() + networks + own_warp() * TW_WARP_ROOM(4, TW_WARP);
    const int gaps = longest % 2 ? 0 : ~0; // segments of an even length would share banks
    const auto room = [&](unsigned i) -> uint32_t & { return ranks[i + (i / TW_WARP & gaps)]; };
    const auto *keys = static_cast<const uint32_t *>(job.keys) + base;
    constexpr int batch = 8;
    for (int i = own_lane(); i < count; i += batch * TW_WARP) {
        uint32_t loaded[batch];
#pragma unroll
        for (int k = 0; k < batch; k++)
            loaded[k] = i + k * TW_WARP < count ? keys[i + k * TW_WARP] : 0;
#pragma unroll
        for (int k = 0; k < batch; k++)
            room(i + k * TW_WARP) = kind.rank(loaded[k]);
    }
    __syncwarp();
    if (longest <= 16)
        sort_own<16>(room, first, length);
    else if (longest <= 24)
        sort_own<24>(room, first, length);
    else
        sort_own<32>(room, first, length);
    __syncwarp();
#pragma unroll 4
    for (int i = own_lane(); i < count; i += TW_WARP)
        static_cast<uint32_t *>(job.sorted)[base + i] = kind.key(room(i));
}

template <class Keys> __device__ void sort_short(const tw_merge_arguments &arguments) {
    const tw_sort_job &job = arguments.job;
    const int64_t index = thread_in_grid() / TW_WARP * arguments.warp_segments + own_lane();
    int64_t start = 0;
    int64_t length = 0;
    bool bad = false;
    if (own_lane() < arguments.warp_segments && index < job.segments.count) {
        start = job.segments.offsets[index];
        const int64_t end = job.segments.offsets[index + 1];
        bad = start < 0 || start > end || end > job.count;
        length = bad ? 0 : end - start;
    }
    if (sizeof(typename Keys::Item) == 4 && arguments.by_lanes) {
        const int longest =
            warp_most(bad || length > TW_WARP ? INT32_MAX : static_cast<int>(length));
        if (longest > 1 << TW_LANE_LEVEL && longest <= TW_WARP)
            return sort_by_lanes(job, start, static_cast<int>(length), longest);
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

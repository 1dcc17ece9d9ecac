// Segments of any mix of lengths. Each has a level, the power of two above its length, and shares
// the network with others of that level.
//
// A warp looks at up to 32 segments and sorts the short ones itself. It lists those that fit a tile
// for the blocks of the second kernel, and cuts the longer ones into chunks for the merge sort. So
// the work is spread by keys, whatever the lengths, and the host need not know them.
#include "sort/gpu/groups.cuh"
#include "sort/gpu/rearrange.cuh"

namespace {

// A listed segment is one word: its start above its length.
constexpr int length_bits = 16;

// Segments that are sorted where they lie, each in 2^level places.
struct ShortSegments {
    static constexpr Reach reach = Reach::warp;
    static constexpr bool any_order = false;
    int level;
    const Stretch *segments; // the warp's
    int first;               // the segments before them in the block

    static __device__ int entering(int place) { return place; }
    template <class Item, int K> __device__ void run(Network<Item, K, reach> &network) const {
        network.sort((1 << level) / K);
    }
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
                                        ShortSegments{level, own, first});
}

// A warp has few keys of tiny segments, and would wait twice for memory: so it asks for those of a
// warp that is soon to start.
__device__ void prefetch_ahead(const tw_sort_job &job, int64_t index, int64_t start) {
    constexpr int keys_ahead = 1 << 19;
    constexpr int segments_ahead = keys_ahead / 8;
    if (index + segments_ahead < job.segments.count)
        prefetch(job.segments.offsets + index + segments_ahead);
    if (start + keys_ahead < job.count)
        prefetch(static_cast<const char *>(job.keys) +
                 (start + keys_ahead) * tw_type_size(job.type));
}

template <class Keys, bool Groups = false>
__device__ void sort_short(const tw_merge_arguments &arguments) {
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
    if (length && length <= TW_WARP)
        prefetch_ahead(job, index, start);
    if (Groups) {
        constexpr int networks = TW_SHORT_THREADS / TW_WARP * TW_WARP_ROOM(4, 1 << TW_LANE_LEVEL);
        uint32_t *room = launch_shared<uint32_t>() + networks +
                         own_warp() * TW_WARP_ROOM(4, TW_MOST_THREAD_ITEMS);
        const auto cut = static_cast<int>(bad || length > INT32_MAX ? INT32_MAX : length);
        if (sort_by_groups(job, room, arguments.warp_segments, start, cut))
            return;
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

// Each group of `threads` sorts one of the `count` listed segments.
template <class Keys>
__device__ void sort_listed(const tw_sort_job &job, const uint64_t *list, int64_t count,
                            int threads) {
    const int group = anew(own_thread()) >> tw_log2(threads);
    const uint64_t word = group < count ? list[group] : 0;
    const auto sort = [&](auto items) {
        const Stretch segment =
            Stretch::of(static_cast<int64_t>(word >> length_bits), static_cast<uint16_t>(word),
                        group * threads * items.value);
        rearrange<Keys, items.value>(job, tw_sort_input(&job), tw_sort_destination(&job, {}, 0),
                                     OneSegment{threads, segment});
    };
    if constexpr (sizeof(typename Keys::Item) == 4) {
        const bool looks = own_lane() < count && own_lane() * threads < blockDim.x;
        const int longest = warp_most(looks ? static_cast<uint16_t>(list[own_lane()]) : 0);
        __syncthreads(); // each size of network has its own layout of shared memory
        with_fitting_items(longest, threads, sort);
    } else {
        sort(Count<Keys::thread_items>{});
    }
}

// The lists, one after the other, are cut into tiles, which the blocks take in turn.
template <class Keys> __device__ void sort_medium(const tw_merge_arguments &arguments) {
    const tw_sort_job &job = arguments.job;
    int64_t tile = blockIdx.x;
    for (int level = arguments.tile_level; level > TW_SHORT_LEVEL; level--) {
        const int64_t room = tw_medium_room(job.count, level);
        const int64_t listed = TW_MIN(static_cast<int64_t>(arguments.counts->medium[level]), room);
        const int threads = TW_MAX(
            (1 << level) / TW_MEDIUM_ITEMS(static_cast<int>(sizeof(typename Keys::Item))), TW_WARP);
        const int sharing = tw_log2(blockDim.x / threads);
        const int64_t tiles = (listed + (1 << sharing) - 1) >> sharing;
        for (; tile < tiles; tile += gridDim.x)
            sort_listed<Keys>(job, arguments.medium + room + (tile << sharing),
                              listed - (tile << sharing), threads);
        tile -= tiles;
    }
}

template <class Keys> __device__ void sort_short_by_groups(const tw_merge_arguments &arguments) {
    sort_short<Keys, true>(arguments);
}

} // namespace

TW_SORT_KERNELS(sort_short, tw_merge_arguments, TW_SHORT_THREADS)
TW_SORT_KERNEL(sort_short_by_groups, plain32, Plain32, tw_merge_arguments, TW_SHORT_THREADS, 6)
TW_SORT_KERNEL(sort_medium, plain32, Plain32, tw_merge_arguments, TW_SORT_MOST_THREADS / 2,
               TW_MEDIUM_BLOCKS(4))
TW_WIDE_SORT_KERNELS(sort_medium, tw_merge_arguments, TW_SORT_MOST_THREADS, TW_MEDIUM_BLOCKS(8))

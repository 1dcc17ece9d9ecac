// Radix sort from the lowest byte up, reading and writing each key once a pass (Adinets and
// Merrill's "Onesweep"). One kernel first counts all digits. In a pass, a block counts its tile,
// posts the counts, orders the tile in shared memory, adds up the counts of the tiles before it,
// and writes.
//
// A key takes its place in the tile from its warp's counter for its digit. If each lane simply adds
// 1 to that, lanes with the same digit are served in an order that CUDA does not promise. That is
// much the fastest way, so a block tries it, checks the order of the result, and does the tile
// again with ballots if it is wrong.
#include "primitive/gpu/sum.cuh"
#include "sort/gpu/kinds.cuh"

namespace {

template <class Word> __device__ unsigned digit_of(Word rank, int digit) {
    const auto half =
        static_cast<uint32_t>(sizeof rank == 8 && digit >= 4 ? uint64_t{rank} >> 32 : rank);
    return __byte_perm(half, 0, 0x4440 + (digit & 3));
}

template <class Keys> __device__ void count_digits(const tw_radix_arguments &arguments) {
    using Word = typename Keys::Word;
    constexpr int digits = sizeof(Word);
    __shared__ unsigned counts[digits][TW_RADIX];
    __shared__ unsigned varying;
    const tw_sort_job &job = arguments.job;
    const Keys kind(job);
    const auto *keys = static_cast<const Word *>(job.keys);
    for (int i = own_thread(); i < digits * TW_RADIX; i += TW_SORT_MOST_THREADS)
        counts[i / TW_RADIX][i % TW_RADIX] = 0;
    if (threadIdx.x == 0)
        varying = 0;
    __syncthreads();

    const auto count_key = [&](Word key) {
#pragma unroll
        for (int digit = 0; digit < digits; digit++)
            atomicAdd(&counts[digit][digit_of(kind.rank(key), digit)], 1);
    };
    constexpr int64_t tile = int64_t{TW_SORT_MOST_THREADS} * TW_COUNTING_KEYS;
    int64_t next = blockIdx.x * tile + threadIdx.x;
    for (; next + tile - TW_SORT_MOST_THREADS < job.count; next += gridDim.x * tile) {
        Word words[TW_COUNTING_KEYS];
#pragma unroll
        for (int k = 0; k < TW_COUNTING_KEYS; k++)
            words[k] = keys[next + k * TW_SORT_MOST_THREADS];
#pragma unroll
        for (const Word word : words)
            count_key(word);
    }
    for (; next < job.count; next += TW_SORT_MOST_THREADS)
        count_key(keys[next]);
    __syncthreads();

    const Word first = kind.rank(keys[0]);
    for (int i = own_thread(); i < digits * TW_RADIX; i += TW_SORT_MOST_THREADS) {
        const int digit = i / TW_RADIX;
        const unsigned value = i % TW_RADIX;
        const unsigned count = counts[digit][value];
        if (count)
            atomicAdd(&arguments.tally->counts[digit][value], count);
        if (__any_sync(whole_warp, count && value != digit_of(first, digit)) && own_lane() == 0)
            atomicOr(&varying, 1U << digit);
    }
    __syncthreads();
    if (threadIdx.x == 0)
        atomicOr(&arguments.tally->varying, varying);
}

// The sum over the threads before this one, for the first TW_RADIX. The whole block comes here.
template <class T> __device__ T sum_before(T own) {
    __shared__ T totals[TW_RADIX / TW_WARP];
    using S = Sum<Integers<T>, false>;
    const LaneTree<S, 5> lanes({own, false});
    if (own_lane() == 0 && threadIdx.x < TW_RADIX)
        totals[own_warp()] = lanes.total.value;
    __syncthreads();
    T before = 0;
#pragma unroll
    for (int level = 0; level < 5; level++)
        before += own_lane() >> level & 1 ? lanes.siblings[level].value : 0;
#pragma unroll
    for (int warp = 0; warp < TW_RADIX / TW_WARP - 1; warp++)
        before += warp < own_warp() ? totals[warp] : 0;
    return before;
}

// What the tiles have posted for the thread's value of the digit: how many keys have it in one
// tile, or where those of that tile end in the output. The pass is in the same word, so earlier
// passes need not be cleared away and no fence is needed.
struct Statuses {
    static constexpr int number_bits = 56;
    static constexpr int window = 8;
    volatile uint64_t *column;
    unsigned pass;

    __device__ void post(unsigned tile, uint64_t number, bool is_end) const {
        column[int64_t{tile} * TW_RADIX] = uint64_t{2 * pass + is_end} << number_bits | number;
    }

    // Tile 0 posts only its end, so the walk stops there at the latest.
    __device__ uint64_t end_before(int tile) const {
        for (uint64_t sum = 0;; tile -= window) {
            uint64_t words[window];
#pragma unroll
            for (int i = 0; i < window; i++)
                words[i] = column[int64_t{TW_MAX(tile - 1 - i, 0)} * TW_RADIX];
#pragma unroll
            for (int i = 0; i < window; i++) {
                while (words[i] >> (number_bits + 1) != pass)
                    words[i] = column[int64_t{tile - 1 - i} * TW_RADIX];
                sum += words[i] & ((uint64_t{1} << number_bits) - 1);
                if (words[i] >> number_bits & 1)
                    return sum;
            }
        }
    }
};

// Float keys without values.
template <class W> struct Floats : Kind<W, W> {
    explicit __device__ Floats(const tw_sort_job &job) : Kind<W, W>(job) {
        this->order.floating = true;
    }
};

// In a tile without -0 and NaN, equal keys have equal bits. So it can be treated like integers.
template <class W> struct OrdinaryFloats : Floats<W> {
    using Floats<W>::Floats;
    __device__ W rank(W key) const {
        return (sizeof key == 4 ? tw_unfold32(key) : tw_unfold64(key)) ^ this->order.flip;
    }
    static __device__ bool refuses(W key) {
        const W sign = ~(~W{0} >> 1);
        return key == sign || (key & ~sign) > (sizeof key == 4 ? TW_INFINITY32 : TW_INFINITY64);
    }
};

// For each digit, from a place in the tile to one in the output. All kinds share the array.
__device__ int64_t *tile_shifts() {
    __shared__ int64_t shifts[TW_RADIX];
    return shifts;
}

template <class Keys> struct Tile {
    using Word = typename Keys::Word;
    static constexpr int K = TW_RADIX_THREAD_KEYS(sizeof(Word), Keys::ties);
    static constexpr int batch = !Keys::ties ? 8 : sizeof(Word) == 4 ? 6 : 5;
    static_assert(K % batch == 0, "batches cover the rows");
    const tw_radix_arguments &arguments;
    const Keys kind;
    const tw_sort_arrays from, to;
    const unsigned index;

    // Shared memory has each warp's counters, the ordered keys, and with ties the values in their
    // first order and where each key was.
    static __device__ int size() { return K * static_cast<int>(blockDim.x); }
    static __device__ unsigned *counters(int warp) {
        return launch_shared<unsigned>() + warp * TW_RADIX;
    }
    static __device__ Word *ordered() {
        return reinterpret_cast<Word *>(counters(static_cast<int>(blockDim.x / TW_WARP)));
    }
    static __device__ uint16_t *origins() {
        return reinterpret_cast<uint16_t *>(ordered() + size());
    }
    static __device__ void *values() { return origins() + size(); }

    __device__ int64_t first() const { return int64_t{index} * size(); }
    __device__ int count() const {
        return static_cast<int>(TW_MIN(arguments.job.count - first(), size()));
    }
    __device__ unsigned digit(Word key) const { return digit_of(kind.rank(key), arguments.digit); }

    __device__ void load(Word (&keys)[K]) const {
        const Word *own = in_global<const Word>(from.keys) + first() + row_place<K>(0);
        const int left = count() - row_place<K>(0);
#pragma unroll
        for (int row = 0; row < K; row++)
            keys[row] = row * TW_WARP < left ? own[row * TW_WARP] : kind.padding();
        if (Keys::ties && from.values)
            arguments.job.value_size == 4 ? stage<uint32_t>(left) : stage<uint64_t>(left);
    }

    template <class Value> __device__ void stage(int left) const {
        const Value *own = in_global<const Value>(from.values) + first() + row_place<K>(0);
        Value loaded[K];
#pragma unroll
        for (int row = 0; row < K; row++)
            loaded[row] = row * TW_WARP < left ? own[row * TW_WARP] : 0;
#pragma unroll
        for (int row = 0; row < K; row++)
            static_cast<Value *>(values())[row_place<K>(row)] = loaded[row];
    }

    __device__ void count_own(const Word (&keys)[K]) const {
        unsigned *own = counters(own_warp());
#pragma unroll
        for (int i = 0; i < TW_RADIX / TW_WARP; i++)
            own[i * TW_WARP + own_lane()] = 0;
        __syncwarp();
#pragma unroll
        for (int row = 0; row < K; row++)
            atomicAdd(&own[digit(keys[row])], 1);
    }

    static __device__ unsigned place_by_ballots(unsigned *own, unsigned value) {
        unsigned alike = whole_warp;
#pragma unroll
        for (int bit = 1; bit < TW_RADIX; bit *= 2) {
            const unsigned set = __ballot_sync(whole_warp, value & bit);
            alike &= value & bit ? set : ~set;
        }
        const int before = lanes_before(alike);
        const unsigned place = before == 0 ? atomicAdd(&own[value], __popc(alike)) : 0;
        __syncwarp(); // the next row's atomics come after these
        return __shfl_sync(whole_warp, place, __ffs(static_cast<int>(alike)) - 1) + before;
    }

    // In batches, because a store to shared memory holds up the atomics after it.
    template <bool Ballots> __device__ void order(const Word (&keys)[K]) const {
        unsigned *own = counters(own_warp());
#pragma unroll
        for (int first_row = 0; first_row < K; first_row += batch) {
            unsigned places[batch];
#pragma unroll
            for (int i = 0; i < batch; i++) {
                const unsigned value = digit(anew(keys[first_row + i]));
                places[i] = Ballots ? place_by_ballots(own, value) : atomicAdd(&own[value], 1);
            }
#pragma unroll
            for (int i = 0; i < batch; i++) {
                ordered()[places[i]] = keys[first_row + i];
                if (Keys::ties)
                    origins()[places[i]] = row_place<K>(first_row + i);
            }
        }
    }

    // Whether the key at a place wrongly follows the one before it. Without ties, all that later
    // passes need is the order of the digits so far.
    __device__ bool misplaced(int place, Word key) const {
        const int before = TW_MAX(place - 1, 0);
        if (Keys::ties)
            return digit(ordered()[before]) == digit(key) && origins()[before] > origins()[place];
        const Word so_far = ~Word{0} >> 8 * (sizeof(Word) - 1 - arguments.digit);
        return (kind.rank(ordered()[before]) & so_far) > (kind.rank(key) & so_far);
    }

    // Returns whether the thread met a misplaced key.
    __device__ bool write(const int64_t *shifts) const {
        const tw_sort_job &job = arguments.job;
        const int end = count();
        bool wrong = false;
#pragma unroll batch
        for (int row = 0; row < K; row++) {
            const int place = row * static_cast<int>(blockDim.x) + own_thread();
            const Word key = ordered()[place];
            const int64_t target = shifts[digit(key)] + place;
            wrong |= misplaced(place, key);
            if (place < end)
                in_global<Word>(to.keys)[target] = key;
            if (Keys::ties && job.value_size && place < end)
                write_word(in_global<void>(to.values), job.value_size, target,
                           from.values ? read_value(job, values(), origins()[place])
                                       : first() + origins()[place]);
        }
        return wrong;
    }

    // Returns whether the tile is done. With ballots it is, unless the kind refuses a key.
    __device__ bool attempt(bool ballots) const {
        int64_t *shifts = tile_shifts();
        const int warps = static_cast<int>(blockDim.x / TW_WARP);
        const bool has_value = threadIdx.x < TW_RADIX; // of the digit, which it looks after
        const Statuses statuses = {arguments.statuses + threadIdx.x, arguments.digit + 1U};
        Word keys[K];
        load(keys);
        count_own(keys);
        bool refused = false;
#pragma unroll
        for (const Word key : keys)
            refused |= Keys::refuses(key);
        if (__syncthreads_or(refused))
            return false;

        unsigned total = 0;
        for (int warp = 0; has_value && warp < warps; warp++)
            total += counters(warp)[threadIdx.x];
        if (has_value && index > 0)
            statuses.post(index, total, false);
        const unsigned start = sum_before(total);
        unsigned place = start;
        for (int warp = 0; has_value && warp < warps; warp++) {
            const unsigned own = counters(warp)[threadIdx.x];
            counters(warp)[threadIdx.x] = place;
            place += own;
        }
        // Many lanes on one counter are slower than ballots.
        ballots = __syncthreads_or(ballots || total > size() / 4);
        ballots ? order<true>(keys) : order<false>(keys);

        uint64_t before = 0;
        if (index == 0)
            before = sum_before<uint64_t>(
                has_value ? arguments.tally->counts[arguments.digit][threadIdx.x] : 0);
        else if (has_value)
            before = statuses.end_before(static_cast<int>(index));
        if (has_value) {
            statuses.post(index, before + total, true);
            shifts[threadIdx.x] = static_cast<int64_t>(before) - start;
        }
        __syncthreads();
        const bool wrong = write(shifts);
        return ballots || !__syncthreads_or(wrong);
    }
};

// A tile is first tried as `Hoped`, which is the same kind or a faster case of it.
template <class Keys, class Hoped = Keys>
__device__ void pass(const tw_radix_arguments &arguments) {
    const tw_sort_job &job = arguments.job;
    const unsigned passes = tw_radix_passes(&job, arguments.tally->varying);
    if (!(passes >> arguments.digit & 1))
        return;
    const int later = __popc(passes >> arguments.digit) - 1;
    const bool first = later + 1 == __popc(passes);
    const tw_sort_arrays from =
        first ? tw_sort_input(&job) : tw_sort_destination(&job, arguments.spare, later + 1);
    prefetch_tile(from.keys, Tile<Keys>::size() * sizeof(typename Keys::Word));
    if (Keys::ties)
        prefetch_tile(from.values, Tile<Keys>::size() * job.value_size);
    const Tile<Keys> tile = {arguments, Keys(job), from,
                             tw_sort_destination(&job, arguments.spare, later),
                             draw_tile(&arguments.tally->tickets)};
    // The check cannot tell padding from a key with the same low digits.
    bool ballots = arguments.ballots || tile.count() < tile.size();
    if constexpr (__is_same(Keys, Hoped)) {
        while (!tile.attempt(ballots))
            ballots = true;
    } else if (ballots ||
               !Tile<Hoped>{arguments, Hoped(job), from, tile.to, tile.index}.attempt(false)) {
        tile.attempt(true);
    }
}

template <class Word> __device__ void pass_floats(const tw_radix_arguments &arguments) {
    pass<Floats<Word>, OrdinaryFloats<Word>>(arguments);
}

} // namespace

TW_SORT_KERNELS(count_digits, tw_radix_arguments, TW_SORT_MOST_THREADS)
TW_SORT_KERNELS(pass, tw_radix_arguments, TW_SORT_MOST_THREADS, 2)
TW_SORT_KERNEL(pass_floats, 32, uint32_t, tw_radix_arguments, TW_SORT_MOST_THREADS, 2)
TW_SORT_KERNEL(pass_floats, 64, uint64_t, tw_radix_arguments, TW_SORT_MOST_THREADS, 2)

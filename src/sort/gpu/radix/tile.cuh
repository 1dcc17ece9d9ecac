// One tile in a pass of the radix sort. A block counts its digits, posts the counts, orders the
// keys in shared memory, adds up the counts of the tiles before it, and writes. Any values then
// pass through the memory that the keys had: much of a tile's cost is fixed, so it should be large.
//
// A key takes its place in the tile from its warp's counter for its digit. If each lane simply adds
// 1 to that, lanes with the same digit are served in an order that CUDA does not promise. That is
// much the fastest way, so a hasty attempt tries it and checks the order of the result. A careful
// one ranks by ballots, whose order is defined, and takes partial tiles too.
#pragma once

#include "sort/gpu/radix/keys.cuh"
#include "sort/gpu/radix/statuses.cuh"

template <int Size> struct Unsigned { using Type = uint32_t; };
template <> struct Unsigned<8> { using Type = uint64_t; };

struct Errand {
    const tw_radix_arguments &arguments;
    tw_sort_arrays from, to;
    bool widens; // the values, to 64 bits
    unsigned index;
};

template <class Keys, int ValueSize, bool Hasty> struct Tile : Errand {
    using Word = typename Keys::Word;
    using Value = typename Unsigned<ValueSize>::Type;
    static constexpr int K = TW_RADIX_THREAD_KEYS(sizeof(Word), ValueSize);
    static constexpr int batch = K % 8 ? 7 : 8;
    static_assert(K % batch == 0 && K % 4 == 0, "batches cover the rows");
    static constexpr int digit_words = TW_CEIL_DIV(K, 4);
    const Keys kind;

    explicit __device__ Tile(const Errand &errand) : Errand(errand), kind(errand.arguments.job) {}

    static __device__ int warps() { return static_cast<int>(blockDim.x / TW_WARP); }
    static __device__ int size() { return K * static_cast<int>(blockDim.x); }
    static __device__ tw_radix_layout layout() {
        return tw_radix_layout_of(sizeof(Word), ValueSize, warps());
    }
    template <class T> static __device__ T *shared_at(int bytes) {
        return reinterpret_cast<T *>(launch_shared<char>() + bytes);
    }
    // For each digit, from a place in the tile to one in the output.
    static __device__ int64_t *shifts() { return shared_at<int64_t>(0); }
    static __device__ unsigned *counters(int warp) {
        return shared_at<unsigned>(layout().counters) + warp * TW_RADIX;
    }
    static __device__ Word *ordered() { return shared_at<Word>(layout().ordered); }
    static __device__ Value *values() { return shared_at<Value>(layout().ordered); }
    static __device__ uint16_t *origins() { return shared_at<uint16_t>(layout().origins); }
    static __device__ unsigned padded(unsigned place) { return place + place / TW_WARP; }

    __device__ int64_t first() const { return int64_t{index} * size(); }
    __device__ int count() const {
        return static_cast<int>(TW_MIN(arguments.job.count - first(), size()));
    }
    __device__ bool has(int place) const { return Hasty || place < count(); }
    __device__ unsigned digit(Word held) const {
        return digit_of(kind.rank(held), arguments.digit);
    }

    // Returns whether the kind refuses one of the thread's keys. A warp has consecutive rows.
    __device__ bool load(Word (&held)[K]) const {
        const Word *own = in_global<const Word>(from.keys) + first() + row_place<K>(0);
#pragma unroll
        for (int row = 0; row < K; row++)
            held[row] = has(row_place<K>(row)) ? own[row * TW_WARP] : 0;
        bool refused = false;
#pragma unroll
        for (int row = 0; row < K; row++) {
            refused |= Keys::refuses(held[row]);
            held[row] = has(row_place<K>(row)) ? kind.hold(held[row]) : Keys::highest;
        }
        return refused;
    }

    __device__ void load_values(Value (&loaded)[K]) const {
        const int64_t start = first() + row_place<K>(0);
        if (from.values) {
            const Value *own = in_global<const Value>(from.values) + start;
#pragma unroll
            for (int row = 0; row < K; row++)
                loaded[row] = has(row_place<K>(row)) ? own[row * TW_WARP] : 0;
        } else {
#pragma unroll
            for (int row = 0; row < K; row++)
                loaded[row] = start + row * TW_WARP;
        }
    }

    __device__ void count_own(const Word (&held)[K]) const {
        unsigned *own = counters(own_warp());
#pragma unroll
        for (int i = 0; i < TW_RADIX / TW_WARP; i++)
            own[i * TW_WARP + own_lane()] = 0;
        __syncwarp();
#pragma unroll
        for (int row = 0; row < K; row++)
            atomicAdd(&own[digit(held[row])], 1);
    }

    __device__ void put(unsigned place, Word held, int row) const {
        ordered()[padded(place)] = held;
        if (ValueSize)
            origins()[padded(place)] = row_place<K>(row);
    }

    // In batches, because a store to shared memory holds up the atomics after it.
    __device__ void order_by_atomics(const Word (&held)[K]) const {
        unsigned *own = counters(own_warp());
#pragma unroll
        for (int first_row = 0; first_row < K; first_row += batch) {
            unsigned places[batch];
#pragma unroll
            for (int i = 0; i < batch; i++)
                places[i] = atomicAdd(&own[digit(anew(held[first_row + i]))], 1);
#pragma unroll
            for (int i = 0; i < batch; i++)
                put(places[i], held[first_row + i], first_row + i);
        }
    }

    // Only the bits in which the warp's digits differ need a ballot.
    __device__ void order_by_ballots(const Word (&held)[K]) const {
        constexpr int rows = 4; // at a time
        unsigned *own = counters(own_warp());
        const Word leader = __shfl_sync(whole_warp, kind.rank(held[0]), 0);
        Word differences = 0;
#pragma unroll
        for (const Word word : held)
            differences |= kind.rank(anew(word)) ^ leader;
        const unsigned varying = warp_or(digit_of(differences, arguments.digit));
        if (!varying) {
            const unsigned place = own[digit_of(leader, arguments.digit)] + own_lane();
#pragma unroll
            for (int row = 0; row < K; row++)
                put(place + row * TW_WARP, held[row], row);
            return;
        }
#pragma unroll
        for (int first_row = 0; first_row < K; first_row += rows) {
            unsigned digits[rows], alike[rows];
#pragma unroll
            for (int i = 0; i < rows; i++) {
                digits[i] = digit(anew(held[first_row + i]));
                alike[i] = whole_warp;
            }
#pragma unroll 1
            for (unsigned bits = varying; bits; bits &= bits - 1) {
#pragma unroll
                for (int i = 0; i < rows; i++) {
                    const bool is_set = digits[i] & bits & -bits;
                    const unsigned set = __ballot_sync(whole_warp, is_set);
                    alike[i] &= is_set ? set : ~set;
                }
            }
#pragma unroll
            for (int i = 0; i < rows; i++)
                put(place_among(&own[digits[i]], alike[i]), held[first_row + i], first_row + i);
        }
    }

    static __device__ unsigned place_among(unsigned *counter, unsigned alike) {
        const int before = lanes_before(alike);
        const unsigned place = before == 0 ? atomicAdd(counter, __popc(alike)) : 0;
        __syncwarp(); // the next row's atomics come after these
        return __shfl_sync(whole_warp, place, __ffs(static_cast<int>(alike)) - 1) + before;
    }

    // Whether a key wrongly follows the one before it. Without values, all that later passes need
    // is the order of the digits so far.
    __device__ bool misplaced(int at, int before) const {
        const int shift = 8 * arguments.digit;
        const Word mask = ValueSize ? Word{TW_RADIX - 1} << shift : ~(~Word{0} << 8 << shift);
        const Word own = ordered()[at] & mask;
        const Word other = ordered()[before] & mask;
        return ValueSize ? (other == own) & (origins()[before] > origins()[at]) : other > own;
    }

    // Calls `visit` with each row, and the thread's place in it without and with padding. These
    // rows span the block, so that the parts of a line in the output are written close in time.
    template <class Visit> static __device__ void for_each_ordered(Visit visit) {
        int place = anew(own_thread());
        int at = static_cast<int>(padded(place));
#pragma unroll
        for (int row = 0; row < K; row++) {
            visit(row, place, at);
            place += static_cast<int>(blockDim.x);
            at += warps() * TW_RADIX_ROW;
        }
    }

    // Returns whether the thread met a misplaced key. `digits` gets a byte for each row.
    __device__ bool write_keys(uint32_t (&digits)[digit_words]) const {
        Word *output = in_global<Word>(!ValueSize || to.keys ? to.keys : to.values); // never NULL
        const int back = own_lane() ? 1 : 2; // over the padding
        bool wrong = false;
        for_each_ordered([&](int row, int place, int at) {
            const Word held = ordered()[at];
            // Not left to the branch below, or each row would wait for its own load.
            const int64_t target = anew(shifts()[digit(held)]) + place;
            if (ValueSize)
                digits[row / 4] = anew(digits[row / 4] | digit(held) << row % 4 * 8);
            if (Hasty)
                wrong |= misplaced(at, row ? at - back : max(at - back, 0));
            if (has(place) && (!ValueSize || to.keys))
                output[target] = kind.release(held);
        });
        return wrong;
    }

    template <class Written>
    __device__ void write_values(const uint32_t (&digits)[digit_words]) const {
        Written *output = in_global<Written>(to.values);
        for_each_ordered([&](int row, int place, int at) {
            const int64_t target = shifts()[digit_of(digits[row / 4], row)] + place;
            const Value value = values()[origins()[at]];
            if (has(place))
                output[target] = value;
        });
    }

    // Returns whether the tile is done, as it always is after a careful attempt.
    __device__ bool attempt() const {
        const bool has_digit = threadIdx.x < TW_RADIX; // that it looks after
        const Statuses statuses = {arguments.statuses + threadIdx.x, arguments.digit + 1U};
        Word held[K];
        const bool refused = load(held);
        count_own(held);
        if (__syncthreads_or(refused))
            return false;

        if (Hasty && ValueSize && from.values)
            prefetch_bytes(static_cast<const Value *>(from.values) + first(), size() * ValueSize);

        unsigned total = 0;
        for (int warp = 0; has_digit && warp < warps(); warp++)
            total += counters(warp)[threadIdx.x];
        if (has_digit && index > 0)
            statuses.post(index, total, false);
        const unsigned start = sum_before(total);
        unsigned place = start;
        for (int warp = 0; has_digit && warp < warps(); warp++) {
            const unsigned own = counters(warp)[threadIdx.x];
            counters(warp)[threadIdx.x] = place;
            place += own;
        }
        // Many lanes on one counter are slower than ballots.
        const bool ballots = __syncthreads_or(total > size() / 4) || !Hasty;
        ballots ? order_by_ballots(held) : order_by_atomics(held);
        Value loaded[K]; // they come while the block waits for other tiles
        if (ValueSize)
            load_values(loaded);

        uint64_t before = 0;
        if (index == 0)
            before = sum_before<uint64_t>(
                has_digit ? arguments.tally->counts[arguments.digit][threadIdx.x] : 0);
        else if (has_digit)
            before = statuses.end_before(static_cast<int>(index));
        if (has_digit) {
            statuses.post(index, before + total, true);
            shifts()[threadIdx.x] = static_cast<int64_t>(before) - start;
        }
        __syncthreads();
        uint32_t digits[digit_words] = {};
        const bool wrong = write_keys(digits) && !ballots;
        if ((Hasty || ValueSize) && __syncthreads_or(wrong))
            return false;
        if (ValueSize) {
#pragma unroll
            for (int row = 0; row < K; row++)
                values()[row_place<K>(row)] = loaded[row];
            __syncthreads();
            if (ValueSize == 4 && !widens)
                write_values<uint32_t>(digits);
            else
                write_values<uint64_t>(digits);
        }
        return true;
    }
};

// A bitonic network. Each thread holds any even number K of consecutive items, so near partners
// meet in its registers, further ones by shuffles, and those of other warps through shared memory.
//
// The first step of each merge mirrors the second run, so every comparison puts the lower item
// first. Padding, which is highest, therefore stays at the end.
#pragma once

#include "primitive/gpu/threads.cuh"
#include "sort/gpu/arguments.h"

template <int N> struct Count { static constexpr int value = N; };

enum class Reach { warp, block };

template <class Item, int K, Reach Widest = Reach::block> struct Network {
    Item items[K];
    bool idle = false; // the warp has only padding, which a sort leaves in place

    // Items come and go in rows, as row_place has them, for the sake of global memory.
    __device__ void rows_to_runs() { transpose(true); }
    __device__ void runs_to_rows() { transpose(false); }

    // Sorts the items of each aligned group of `threads`. Groups above a warp need the whole block.
    __device__ void sort(int threads) {
        if (!idle)
            sort_own<K>();
#pragma unroll 1
        for (int half = 1; half < threads; half *= 2) {
            compare_across<true>(2 * half - 1, half);
            merge(half);
        }
    }

    // The same for items that rise and then fall.
    __device__ void merge(int threads) {
#pragma unroll 1
        for (int half = threads / 2; half > 0; half /= 2)
            compare_across<false>(half, half);
        if (!idle)
            merge_own<K>();
    }

  private:
    static __device__ Item *room(int warp) {
        return launch_shared<Item>() + warp * TW_WARP_ROOM(sizeof(Item), K);
    }

    // The offset is a constant, and where K allows so is its part of the padding.
    static __device__ Item &padded(unsigned first, int offset, bool in_rows) {
        constexpr int bank_items = 128 / sizeof(Item);
        const bool apart = in_rows || (K & (K - 1)) == 0;
        return room(own_warp())[first + offset +
                                (apart ? first / bank_items + offset / bank_items
                                       : (first + offset) / bank_items)];
    }

    __device__ void transpose(bool from_rows) {
        const unsigned lane = anew(own_lane());
        const auto place = [lane](int k, bool in_rows) -> Item & {
            return padded(lane * (in_rows ? 1 : K), k * (in_rows ? TW_WARP : 1), in_rows);
        };
#pragma unroll
        for (int k = 0; k < K; k++)
            place(k, from_rows) = items[k];
        __syncwarp();
#pragma unroll
        for (int k = 0; k < K; k++)
            items[k] = place(k, !from_rows);
        __syncwarp();
    }

    __device__ void compare(int first, int second) {
        const Item low = items[first];
        const Item high = items[second];
        items[first] = high < low ? high : low;
        items[second] = high < low ? low : high;
    }

    // Sorts each run of so many items by Batcher's odd-even merges, which take any length. Sorted
    // runs of `Half` are merged, by comparing items that are `Step` apart.
    template <int Length, int Half = 1, int Step = 1> __device__ void sort_own() {
        if constexpr (Half < Length) {
#pragma unroll
            for (int k = 0; k < K; k++) {
                const int i = k % Length;
                if (i + Step < Length && (i / Step % 2 == 1) == (Step < Half) &&
                    i / (2 * Half) == (i + Step) / (2 * Half))
                    compare(k, k + Step);
            }
            sort_own<Length, Step == 1 ? 2 * Half : Half, Step == 1 ? 2 * Half : Step / 2>();
        }
    }

    // Sorts each bitonic run of so many items. An odd length cannot be halved.
    template <int Length> __device__ void merge_own() {
        if constexpr (Length % 2) {
            sort_own<Length>();
        } else {
#pragma unroll
            for (int k = 0; k < K; k++)
                if (k % Length < Length / 2)
                    compare(k, k + Length / 2);
            merge_own<Length / 2>();
        }
    }

    static __device__ Item of_partner(Item item, int partner_bits) {
        if constexpr (sizeof(Item) == 16)
            return Item{
                       __shfl_xor_sync(whole_warp, static_cast<uint64_t>(item >> 64), partner_bits)}
                       << 64 |
                   __shfl_xor_sync(whole_warp, static_cast<uint64_t>(item), partner_bits);
        else
            return __shfl_xor_sync(whole_warp, item, partner_bits);
    }

    static __device__ Item pick(Item own, Item other, bool lower) {
        if constexpr (sizeof(Item) == 4)
            return lower ? min(own, other) : max(own, other);
        return (other < own) == lower ? other : own;
    }

    // Item k meets the partner's item k, or its kth from the end. The thread without the bit `half`
    // keeps the lower.
    template <bool Mirror> __device__ void compare_across(int partner_bits, int half) {
        const bool lower = !(own_thread() & half);
        if (Widest == Reach::warp || half < TW_WARP) {
            if (idle)
                return;
#pragma unroll
            for (int k = 0; k < K / 2; k++) {
                const Item early = of_partner(items[k], partner_bits);
                const Item late = of_partner(items[K - 1 - k], partner_bits);
                items[k] = pick(items[k], Mirror ? late : early, lower);
                items[K - 1 - k] = pick(items[K - 1 - k], Mirror ? early : late, lower);
            }
            return;
        }
        const unsigned partner = threadIdx.x ^ partner_bits;
#pragma unroll
        for (int k = 0; k < K; k++)
            room(own_warp())[k * TW_WARP + own_lane()] = items[Mirror ? K - 1 - k : k];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < K; k++)
            items[k] =
                pick(items[k], room(partner / TW_WARP)[k * TW_WARP + partner % TW_WARP], lower);
        __syncthreads();
    }
};

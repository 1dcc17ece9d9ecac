// A bitonic network. Each thread holds consecutive items, so near partners meet in its registers,
// further ones by shuffles, and those of other warps through shared memory.
//
// The first step of each merge mirrors the second run, so every comparison puts the lower item
// first. Padding, which is highest, therefore stays at the end.
#pragma once

#include "primitive/gpu/threads.cuh"
#include "sort/gpu/arguments.h"

template <class Item, int K> struct Network {
    Item items[K];
    bool idle = false; // the warp has only padding, which a sort leaves in place

    // Items come and go in rows, as row_place has them, for the sake of global memory.
    __device__ void rows_to_runs() { transpose(own_lane(), TW_WARP, own_lane() * K, 1); }
    __device__ void runs_to_rows() { transpose(own_lane() * K, 1, own_lane(), TW_WARP); }

    // Sorts the items of each aligned group of `threads`. Groups above a warp need the whole block.
    __device__ void sort(int threads) {
#pragma unroll
        for (int size = 2; size <= K; size *= 2) {
            if (idle)
                break;
            compare_own(size - 1);
            merge_own(size / 2);
        }
#pragma unroll 1
        for (int half = 1; half < threads; half *= 2) {
            compare_across<K - 1>(2 * half - 1, half);
            merge(half);
        }
    }

    // The same for items that rise and then fall.
    __device__ void merge(int threads) {
#pragma unroll 1
        for (int half = threads / 2; half > 0; half /= 2)
            compare_across<0>(half, half);
        if (!idle)
            merge_own(K);
    }

  private:
    static __device__ Item *room(int warp) {
        return launch_shared<Item>() + warp * TW_WARP_ROOM(sizeof(Item), K);
    }

    __device__ void transpose(unsigned from, int from_step, unsigned to, int to_step) {
        constexpr int bank_items = 128 / sizeof(Item);
        Item *shared = room(own_warp());
#pragma unroll
        for (int k = 0; k < K; k++)
            shared[from + from / bank_items + k * from_step + k * from_step / bank_items] =
                items[k];
        __syncwarp();
#pragma unroll
        for (int k = 0; k < K; k++)
            items[k] = shared[to + to / bank_items + k * to_step + k * to_step / bank_items];
        __syncwarp();
    }

    __device__ void compare_own(int partner_bits) {
#pragma unroll
        for (int k = 0; k < K; k++) {
            const Item low = items[k];
            const Item high = items[k ^ partner_bits];
            if (k < (k ^ partner_bits)) {
                items[k] = high < low ? high : low;
                items[k ^ partner_bits] = high < low ? low : high;
            }
        }
    }

    __device__ void merge_own(int size) {
#pragma unroll
        for (int half = K / 2; half > 0; half /= 2)
            if (half < size)
                compare_own(half);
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

    // Item k meets the partner's item k ^ Mirror. The thread without the bit `half` keeps the
    // lower.
    template <int Mirror> __device__ void compare_across(int partner_bits, int half) {
        const bool lower = !(own_thread() & half);
        if (half < TW_WARP) {
            if (idle)
                return;
            Item others[K];
#pragma unroll
            for (int k = 0; k < K; k++)
                others[k] = of_partner(items[k ^ Mirror], partner_bits);
#pragma unroll
            for (int k = 0; k < K; k++)
                items[k] = pick(items[k], others[k], lower);
            return;
        }
        const unsigned partner = threadIdx.x ^ partner_bits;
#pragma unroll
        for (int k = 0; k < K; k++)
            room(own_warp())[k * TW_WARP + own_lane()] = items[k ^ Mirror];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < K; k++)
            items[k] =
                pick(items[k], room(partner / TW_WARP)[k * TW_WARP + partner % TW_WARP], lower);
        __syncthreads();
    }
};

// A warp's part of a tile, in shared memory. It comes and goes in coalesced chunks of 16 bytes, and
// in between each lane works on 128 consecutive bytes. The tile waits for its predecessors here,
// not in registers, which lets a multiprocessor keep more tiles in flight.
#pragma once

#include "primitive/gpu/threads.cuh"
#include "primitive/gpu/tiles.h"

constexpr int lane_chunks = TW_TILE_BYTES / TW_TILE_THREADS / sizeof(uint4);

__device__ inline void start_copy(uint4 *shared, const uint4 *global) {
#if __CUDA_ARCH__ >= 800
    const auto address = static_cast<unsigned>(__cvta_generic_to_shared(shared));
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(global)
                 : "memory");
#else
    *shared = *global;
#endif
}

__device__ inline void await_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
    __syncwarp();
}

template <class Word> struct Stage {
    static constexpr int chunk_words = sizeof(uint4) / sizeof(Word);
    static constexpr int lane_words = lane_chunks * chunk_words;
    static constexpr int words = TW_WARP * lane_words;
    uint4 *chunks;

    // Each lane's chunks are permuted in its own way, so that neither order of access conflicts.
    __device__ uint4 &chunk(int index) const {
        return chunks[index ^ index / lane_chunks % lane_chunks];
    }
    __device__ uint4 &own_chunk(int index) const {
        return chunks[own_lane() * lane_chunks + (index ^ own_lane() % lane_chunks)];
    }
    __device__ Word &word(int index) const {
        return reinterpret_cast<Word *>(&chunk(index / chunk_words))[index % chunk_words];
    }

    static __device__ bool in_chunks(const Word *array, int64_t count) {
        return count >= words && reinterpret_cast<uintptr_t>(array) % sizeof(uint4) == 0;
    }

    // `count` words are left in the array. The words are there after await_copies.
    __device__ void start_load(const Word *array, int64_t count) const {
        if (in_chunks(array, count)) {
#pragma unroll
            for (int row = 0; row < lane_chunks; row++) {
                const int index = row * TW_WARP + own_lane();
                start_copy(&chunk(index), reinterpret_cast<const uint4 *>(array) + index);
            }
            return;
        }
#pragma unroll 8
        for (int index = own_lane(); index < words; index += TW_WARP)
            word(index) = index < count ? array[index] : 0;
    }

    __device__ void store(Word *array, int64_t count) const {
        __syncwarp();
        if (in_chunks(array, count)) {
#pragma unroll
            for (int row = 0; row < lane_chunks; row++) {
                const int index = row * TW_WARP + own_lane();
                reinterpret_cast<uint4 *>(array)[index] = chunk(index);
            }
            return;
        }
#pragma unroll 4
        for (int index = own_lane(); index < words && index < count; index += TW_WARP)
            array[index] = word(index);
    }
};

// A warp's part of a tile, in shared memory. It comes and goes in coalesced chunks of 16 bytes, and
// in between it is read by rows or each lane works on consecutive bytes. The tile waits for its
// predecessors here, not in registers, which lets a multiprocessor keep more tiles in flight.
#pragma once

#include "primitive/gpu/threads.cuh"
#include "primitive/gpu/tiles.h"

// How many blocks the registers must leave room for, where the shared memory does.
#if __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
#define TW_RESIDENT_TILES 6
#else
#define TW_RESIDENT_TILES 2
#endif

__device__ inline void start_copy(uint4 *shared, const uint4 *global) {
#if __CUDA_ARCH__ >= 800
    const auto address = static_cast<unsigned>(__cvta_generic_to_shared(shared));
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(global)
                 : "memory");
#else
    *shared = *global;
#endif
}

template <class Word> __device__ void start_word_copy(Word *shared, const Word *global) {
#if __CUDA_ARCH__ >= 800
    const auto address = static_cast<unsigned>(__cvta_generic_to_shared(shared));
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(address), "l"(global),
                 "n"(sizeof(Word))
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

enum class Reading { by_rows, by_lanes };

template <class Word, int TileKib, Reading Way> struct Stage {
    static constexpr int tile_bytes = 1024 * TileKib;
    static constexpr int lane_chunks = tile_bytes / TW_TILE_THREADS / sizeof(uint4);
    static constexpr int chunk_words = sizeof(uint4) / sizeof(Word);
    static constexpr int lane_words = lane_chunks * chunk_words;
    static constexpr int words = TW_WARP * lane_words;
    static constexpr int bank_chunks = 8; // that cover all banks once
    uint4 *chunks;
    unsigned own; // where the first of the lane's consecutive chunks is

    __device__ Stage() {
        // A copy to an address that is less aligned fetches its sectors twice.
        alignas(128) __shared__ uint4 tile[tile_bytes / sizeof(uint4)];
        // A shuffle keeps the compiler from working out the address again for every row.
        const int warp =
            Way == Reading::by_rows ? __shfl_sync(whole_warp, own_warp(), 0) : own_warp();
        chunks = tile + warp * TW_WARP * lane_chunks;
        own = permuted(own_lane() * lane_chunks);
    }

    // The index of the warp's first word in the array.
    static __device__ int64_t first(unsigned tile) {
        return (int64_t{tile} * TW_TILE_WARPS + own_warp()) * words;
    }

    // Each lane's chunks are permuted in its own way, so that neither order of access conflicts.
    static __device__ unsigned permuted(unsigned index) {
        return Way == Reading::by_rows ? index : index ^ index / bank_chunks % lane_chunks;
    }
    __device__ uint4 &chunk(unsigned index) const { return chunks[permuted(index)]; }
    __device__ uint4 &own_chunk(int index) const { return chunks[own ^ index]; }
    __device__ Word &word(int index) const {
        if (Way == Reading::by_rows)
            return reinterpret_cast<Word *>(chunks)[index];
        return reinterpret_cast<Word *>(&chunk(index / chunk_words))[index % chunk_words];
    }

    // The lane's chunk in a row of 32. Two rows apart, the permutation is the same.
    __device__ uint4 &row_chunk(int row) const {
        return (&chunk(row % 2 * TW_WARP + own_lane()))[(row - row % 2) * TW_WARP];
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
                start_copy(&row_chunk(row), reinterpret_cast<const uint4 *>(array) + index);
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
                reinterpret_cast<uint4 *>(array)[index] = row_chunk(row);
            }
            return;
        }
#pragma unroll 4
        for (int index = own_lane(); index < words && index < count; index += TW_WARP)
            array[index] = word(index);
    }
};

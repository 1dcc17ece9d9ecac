// The tiled product. A block owns a run of slabs of tiles of c (see tiles.h). While it multiplies
// one slab of a and b out of shared memory, the next is copied there. Its threads form a grid of 16
// by 8, and each keeps 8 columns of every sixteenth row of the tile in registers.
//
// Blocks that share a tile merge their parts with an atomic maximum, and never wait for each other.
// Each sum is rounded on its own and a maximum is exact, so their order cannot show.
#include "maxplus/gpu/arithmetic.cuh"
#include "primitive/gpu/stage.cuh"

namespace {

constexpr int threads = TW_MAXPLUS_THREADS;
constexpr int tile_columns = TW_MAXPLUS_TILE_COLUMNS;
constexpr int threads_across = 8;
constexpr int threads_down = threads / threads_across;
constexpr int warp_rows = TW_WARP / threads_across;

template <class T> struct alignas(TW_MAXPLUS_VECTOR_BYTES) Vector {
    static constexpr int width = TW_MAXPLUS_VECTOR_BYTES / sizeof(T);
    T at[width];
};

// Shared memory serves twice the lanes at once if they come in pairs that read the same vector.
// So bit 0 of a lane's number goes to its column and bit 1 to its row, which pairs them for a and
// for b.
__device__ int own_column() {
    return (own_thread() & 1) | (own_thread() >> 1 & 6);
}

__device__ int own_row() {
    return (own_thread() >> 1 & 1) | (own_thread() >> 3 & ~1);
}

template <class T> __device__ void start_vector_copy(Vector<T> *shared, const T *global) {
    start_copy(reinterpret_cast<uint4 *>(shared), reinterpret_cast<const uint4 *>(global));
}

// The bits of floats are in the order of signed integers above zero, and in the opposite order of
// unsigned ones below it.
template <class Signed, class Unsigned, class T> __device__ void raise_float(T *entry, T value) {
    Signed bits;
    memcpy(&bits, &value, sizeof bits);
    if (bits >= 0)
        atomicMax(reinterpret_cast<Signed *>(entry), bits);
    else
        atomicMin(reinterpret_cast<Unsigned *>(entry), static_cast<Unsigned>(bits));
}

__device__ void raise_to(int *entry, int value) {
    atomicMax(entry, value);
}

__device__ void raise_to(float *entry, float value) {
    raise_float<int, unsigned>(entry, value);
}

__device__ void raise_to(double *entry, double value) {
    raise_float<long long, unsigned long long>(entry, value);
}

template <class T, int ROWS> struct Slab {
    static constexpr int width = Vector<T>::width;
    static constexpr int depth = TW_MAXPLUS_SLAB(ROWS, static_cast<int>(sizeof(T)));
    static constexpr int a_across = depth / width;
    static constexpr int b_across = tile_columns / width;

    alignas(128) Vector<T> a[ROWS][a_across];
    Vector<T> b[depth][b_across];

    // Two neighbouring rows of a are read at once. Where a row spans all banks, the odd one has its
    // halves exchanged.
    static __device__ int a_place(int row, int vector) {
        return a_across == 8 ? vector ^ (row & 1) * 4 : vector;
    }
};

// Copies the slabs of one tile to shared memory.
template <class T, int ROWS> struct Fetcher {
    using S = Slab<T, ROWS>;
    static constexpr int a_copies = ROWS * S::a_across / threads;
    static constexpr int b_copies = S::depth * S::b_across / threads;

    const tw_maxplus_arguments &arguments;
    tw_maxplus_piece piece;
    const T *a[a_copies]; // the thread's vectors in a slab that starts at depth 0
    const T *b[b_copies];

    __device__ const T *in_a(int row, int k, int width) const {
        const tw_maxplus_job &job = arguments.job;
        return static_cast<const T *>(job.a) +
               tw_maxplus_inside(piece.row + row, job.rows, 1) * job.depth +
               tw_maxplus_inside(k, job.depth, width);
    }

    __device__ const T *in_b(int k, int column, int width) const {
        const tw_maxplus_job &job = arguments.job;
        return static_cast<const T *>(job.b) +
               tw_maxplus_inside(k, job.depth, width) * job.columns +
               tw_maxplus_inside(piece.column + column, job.columns, width);
    }

    __device__ Fetcher(const tw_maxplus_arguments &given, tw_maxplus_piece own)
        : arguments(given), piece(own) {
        const int row = own_thread() / S::a_across;
        const int k = own_thread() / S::b_across;
#pragma unroll
        for (int n = 0; n < a_copies; n++)
            a[n] = anew(in_a(row + n * (threads / S::a_across),
                             own_thread() % S::a_across * S::width, S::width));
#pragma unroll
        for (int n = 0; n < b_copies; n++)
            b[n] = anew(in_b(k + n * (threads / S::b_across), own_thread() % S::b_across * S::width,
                             S::width));
    }

    __device__ void fetch_vectors(S &slab, int start, int64_t b_start) const {
        const int row = own_thread() / S::a_across;
        const int place = S::a_place(row, own_thread() % S::a_across);
        const int k = own_thread() / S::b_across;
#pragma unroll
        for (int n = 0; n < a_copies; n++)
            start_vector_copy(&slab.a[row + n * (threads / S::a_across)][place], a[n] + start);
#pragma unroll
        for (int n = 0; n < b_copies; n++)
            start_vector_copy(&slab.b[k + n * (threads / S::b_across)][own_thread() % S::b_across],
                              b[n] + b_start);
    }

    __device__ void fetch_entries(S &slab, int start, int64_t b_start) const {
        const int k = own_thread() % S::depth;
        const int column = own_thread() % tile_columns;
#pragma unroll 1
        for (int row = own_thread() / S::depth; row < ROWS; row += threads / S::depth)
            start_word_copy(&slab.a[row][S::a_place(row, k / S::width)].at[k % S::width],
                            in_a(row, k, 1) + start);
#pragma unroll 1
        for (int row = own_thread() / tile_columns; row < S::depth; row += threads / tile_columns)
            start_word_copy(&slab.b[row][column / S::width].at[column % S::width],
                            in_b(row, column, 1) + b_start);
    }

    __device__ void fetch(S &slab, int index) const {
        const tw_maxplus_job &job = arguments.job;
        const int start = tw_maxplus_slab_start(index, S::depth, static_cast<int>(job.depth));
        const int64_t b_start = int64_t{start} * static_cast<int>(job.columns);
        if (arguments.vectors)
            fetch_vectors(slab, start, b_start);
        else
            fetch_entries(slab, start, b_start);
    }
};

// A thread's part of a tile.
template <class T, int ROWS> struct Part {
    using S = Slab<T, ROWS>;
    static constexpr int width = S::width;
    static constexpr int down = ROWS / threads_down;
    static constexpr int across = S::b_across / threads_across;

    Vector<T> best[down][across];

    __device__ Part() {
#pragma unroll
        for (int n = 0; n < down * across * width; n++)
            best[n / width / across][n / width % across].at[n % width] = lowest<T>();
    }

    // Of integers, the multiplier makes half of the sums, and one maximum takes two of those.
    // Neighbouring columns take turns at that, or the compiler would use one pipe after the other.
    static __device__ void relax_all(Vector<T> &own, const Vector<T> &a,
                                     const Vector<T> (&b)[width], unsigned one) {
#pragma unroll
        for (int n = 0; n < width / 2 * width; n++) {
            const int j = n % width;
            const int k = n / width * 2;
            if constexpr (__is_same(T, int)) {
                if (j % 2 == k / 2) {
                    own.at[j] =
                        __vimax3_s32(own.at[j], static_cast<int>(a.at[k] * one + b[k].at[j]),
                                     static_cast<int>(a.at[k + 1] * one + b[k + 1].at[j]));
                    continue;
                }
            }
            own.at[j] = relax(relax(own.at[j], a.at[k], b[k].at[j]), a.at[k + 1], b[k + 1].at[j]);
        }
    }

    __device__ void multiply(const S &slab, unsigned one) {
#pragma unroll(sizeof(T) == 4 ? S::a_across : 2)
        for (int step = 0; step < S::a_across; step++) {
            Vector<T> b[across][width];
#pragma unroll
            for (int n = 0; n < across * width; n++)
                b[n % across][n / across] =
                    slab.b[step * width + n / across][n % across * threads_across + own_column()];
#pragma unroll
            for (int i = 0; i < down; i++) {
                const Vector<T> a =
                    slab.a[i * threads_down + own_row()][S::a_place(own_row(), step)];
#pragma unroll
                for (int j = 0; j < across; j++)
                    relax_all(best[i][j], a, b[j], one);
            }
        }
    }

    // A warp passes its rows through shared memory, so that its lanes write neighbouring entries.
    // Atomics come one entry at a time, and cost by the sectors that they touch.
    __device__ void write(const tw_maxplus_job &job, tw_maxplus_piece piece) const {
        alignas(Vector<T>) __shared__ T rows[threads_down][tile_columns];
        const int first = own_warp() * warp_rows;
#pragma unroll
        for (int i = 0; i < down; i++) {
#pragma unroll
            for (int j = 0; j < across; j++)
                reinterpret_cast<Vector<T> *>(rows[own_row()])[j * threads_across + own_column()] =
                    best[i][j];
            __syncwarp();
            write_rows(job, rows[first], piece.row + i * threads_down + first, piece.column);
            __syncwarp();
        }
    }

    static __device__ void write_rows(const tw_maxplus_job &job, const T *from, uint32_t row,
                                      uint32_t column) {
        const auto rows = static_cast<uint32_t>(job.rows);
        const auto columns = static_cast<uint32_t>(job.columns);
        column += own_lane();
        from += own_lane();
        T *to = in_global<T>(job.c) + uint64_t{row} * columns + column;
#pragma unroll 1
        for (const uint32_t end = TW_MIN(row + warp_rows, rows); row < end;
             row++, from += tile_columns, to += columns) {
#pragma unroll
            for (int j = 0; j < tile_columns; j += TW_WARP) {
                const T value = plain_zero(from[j]);
                if (column + j < columns && job.accumulate)
                    raise_to(to + j, value);
                else if (column + j < columns)
                    to[j] = value;
            }
        }
    }
};

template <class T, int ROWS> __device__ void multiply_share(const tw_maxplus_arguments &arguments) {
    // A copy goes to the slab that was last read before the latest barrier.
    __shared__ Slab<T, ROWS> slabs[2];
    int turn = 0;
    const tw_maxplus_cut &cut = arguments.cut;
    int64_t unit = blockIdx.x * cut.share;
    const int64_t end = TW_MIN(unit + cut.share, cut.units);
    while (unit < end) {
        const tw_maxplus_piece piece = tw_maxplus_piece_at(&cut, ROWS, unit, end);
        const Fetcher<T, ROWS> fetcher(arguments, piece);
        fetcher.fetch(slabs[turn], piece.first_slab);
        Part<T, ROWS> part;
#pragma unroll 1
        for (int slab = piece.first_slab; slab < piece.end_slab; slab++, turn ^= 1) {
            await_copies();
            __syncthreads();
            if (slab + 1 < piece.end_slab)
                fetcher.fetch(slabs[turn ^ 1], slab + 1);
            part.multiply(slabs[turn], arguments.one);
        }
        part.write(arguments.job, piece);
        unit += piece.end_slab - piece.first_slab;
    }
}

} // namespace

#define KERNEL(name, T, ROWS)                                                                      \
    extern "C" __global__ void __launch_bounds__(threads, TW_MAXPLUS_BLOCKS(ROWS, sizeof(T)))      \
        name(const __grid_constant__ tw_maxplus_arguments arguments) {                             \
        multiply_share<T, ROWS>(arguments);                                                        \
    }
#define KERNELS(stem, T)                                                                           \
    KERNEL(stem##_16, T, 16) KERNEL(stem##_64, T, 64) KERNEL(stem##_128, T, 128)

KERNELS(int32, int)
KERNELS(float32, float)
KERNELS(float64, double)

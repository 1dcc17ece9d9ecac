// The accuracy study's pair counter. bench/pairs_study.py mirrors these types.
#ifndef BENCH_ALL_PAIRS_CUH
#define BENCH_ALL_PAIRS_CUH

#include "toolkit.cuh"

// The totals are float, uint32_t and uint64_t, in this order.
enum class Bins { float32, uint32, recycled };

struct Points {
    const double *ra;
    const double *dec;
    int count;
};

// The arrays are in GPU memory.
struct AllPairs {
    Points first;
    Points second;
    bool same; // whether they are one catalogue, whose pairs then count once
    int bins;
    const double *edges;
    void *totals;
};

// Queues a kernel that adds the counts to the totals.
cudaError_t count_all_pairs(AllPairs job, Bins kind);

#endif

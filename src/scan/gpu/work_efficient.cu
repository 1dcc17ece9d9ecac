// Blelloch's scan. A block sweeps a tree in shared memory: up for its total, and down again for the
// sum before each leaf. The trees' totals are scanned in the same way, a level higher.
#include "scan/gpu/arithmetic.cuh"

namespace {

constexpr int leaves = TW_SCAN_TREE_LEAVES;
constexpr int threads = TW_SCAN_TREE_THREADS;

// A gap after every 32 nodes spreads the strides of a sweep over the banks. The node after the last
// leaf is for the sum through it.
struct Nodes {
    uint64_t values[leaves + leaves / TW_WARP + 1];
    bool heads[leaves + 1];
};

template <class A> struct Tree {
    using S = Sum<A, true>;
    Nodes &nodes;

    __device__ typename A::Value &value(int node) const {
        return reinterpret_cast<typename A::Value *>(nodes.values)[node + node / TW_WARP];
    }
    __device__ S get(int node) const { return {value(node), nodes.heads[node]}; }
    __device__ void set(int node, S sum) const {
        value(node) = sum.value;
        nodes.heads[node] = sum.head;
    }

    // Calls visit(left, right) with the last leaves of each two siblings of `width` leaves.
    template <class Visit> __device__ void for_siblings(int width, Visit visit) const {
        for (int left = (2 * own_thread() + 1) * width - 1; left < leaves;
             left += 2 * threads * width)
            visit(left, left + width);
        __syncthreads();
    }
    __device__ void sweep_up() const {
        __syncthreads();
        for (int width = 1; width < leaves; width *= 2)
            for_siblings(width, [&](int left, int right) { set(right, get(left) + get(right)); });
    }
    __device__ void sweep_down() const {
        __syncthreads();
        for (int width = leaves / 2; width; width /= 2)
            for_siblings(width, [&](int left, int right) {
                const S before = get(right);
                set(right, before + get(left));
                set(left, before);
            });
    }

    static __device__ S unpack(tw_scan_node node) {
        S sum = {{}, node.head};
        memcpy(&sum.value, &node.bits, sizeof sum.value);
        return sum;
    }
    static __device__ tw_scan_node pack(S sum) {
        tw_scan_node node = {0, sum.head};
        memcpy(&node.bits, &sum.value, sizeof sum.value);
        return node;
    }
};

template <class A> __device__ void sweep(const tw_scan_level_arguments &level, Tree<A> tree) {
    using S = typename Tree<A>::S;
    const tw_scan_job &job = level.job;
    const int64_t first = int64_t{blockIdx.x} * leaves;
    // Above the job's own level, the last node has no total yet.
    const int64_t filled = level.count - (level.leaves != nullptr);
    for (int leaf = own_thread(); leaf < leaves; leaf += threads) {
        const int64_t i = first + leaf;
        tree.set(leaf, i >= filled    ? S::nothing()
                       : level.leaves ? tree.unpack(level.leaves[i])
                                      : S{read_input<A>(job, i), segment_start(job, i) == i});
    }
    tree.sweep_up();
    if (!level.down) {
        if (threadIdx.x == 0)
            level.above[blockIdx.x] = tree.pack(tree.get(leaves - 1));
        return;
    }
    if (threadIdx.x == 0) {
        const tw_scan_node *above = level.above;
        const S start = {value_before<A>(job), false};
        tree.set(leaves, above ? tree.unpack(above[blockIdx.x + 1]) : start + tree.get(leaves - 1));
        tree.set(leaves - 1, above ? tree.unpack(above[blockIdx.x]) : start);
    }
    tree.sweep_down();
    for (int leaf = own_thread(); leaf < leaves && first + leaf < level.count; leaf += threads) {
        const int64_t i = first + leaf;
        if (level.leaves)
            level.leaves[i] = tree.pack(tree.get(leaf));
        else
            write_output<A>(job, i, segment_start(job, i) == i, tree.value(leaf + !job.exclusive));
    }
}

} // namespace

extern "C" __global__ void __launch_bounds__(threads)
    sweep_level(const __grid_constant__ tw_scan_level_arguments level) {
    __shared__ Nodes nodes;
    with_arithmetic(level.job,
                    [&](auto arithmetic) { sweep(level, Tree<decltype(arithmetic)>{nodes}); });
}

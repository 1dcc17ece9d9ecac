/* Blelloch's scan of a tile, in vectors. Each step up the tree takes two vectors, exchanges lanes
 * so that one has the left halves of blocks and the other the right halves, and combines them. So
 * every lane does useful work, and a tile costs a few instructions a vector whatever the width. The
 * steps down undo the exchanges. The tree is the reference's, which makes float sums exact. */
#include "primitive/streaming.h"
#include "scan/cpu/arithmetic.h"

#ifdef __SANITIZE_ADDRESS__ /* GCC takes many minutes to instrument the unrolled tiles */
#define UNROLL
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif

enum { LEVELS = TW_SCAN_TILE_LEVELS, VECTORS = TW_SCAN_TILE_VECTORS, MAX_LANE_LEVELS = 4 };

/* A block in each word. */
typedef struct {
    tw_u32v total; /* from its last head on, if it has one */
    tw_u32v head;  /* all ones if it has */
} node;

typedef struct {
    node vectors[VECTORS];
    node tops[MAX_LANE_LEVELS]; /* the left halves at the levels above, which fit in one vector */
} tree;

TW_ALWAYS_INLINE tw_u32v lane_numbers(void) {
    tw_u32v numbers = {0};
    UNROLL for (int lane = 0; lane < TW_LANES; lane++) numbers[lane] = (uint32_t)lane;
    return numbers;
}

/* Lanes of a and then b, by constant numbers. */
TW_ALWAYS_INLINE tw_u32v pick(tw_u32v a, tw_u32v b, tw_u32v lanes) {
#ifdef __clang__
    tw_u32v picked;
    UNROLL for (int i = 0; i < TW_LANES; i++) picked[i] =
        (lanes[i] < TW_LANES ? a : b)[lanes[i] % TW_LANES];
    return picked;
#else
    return __builtin_shuffle(a, b, lanes);
#endif
}

TW_ALWAYS_INLINE int lane_levels(flavour f) {
    return tw_log2((uint32_t)tw_words_per_vector(f.size));
}

/* Swaps the right halves in `left` with the left halves in `right`. It is its own inverse. The bit
 * of the lane number that tells the halves apart moves up with the level, and wraps around. */
TW_ALWAYS_INLINE void exchange(flavour f, int level, tw_u32v *left, tw_u32v *right) {
    const uint32_t distance = (uint32_t)f.size / 4 << level % lane_levels(f);
    const tw_u32v lanes = lane_numbers();
    const tw_u32v lefts = (lanes & ~distance) + (lanes & distance) * (TW_LANES / distance);
    const tw_u32v a = *left;
    const tw_u32v b = *right;
    *left = pick(a, b, lefts);
    *right = pick(a, b, lefts + distance);
}

/* The total before a block, combined with the block's. */
TW_ALWAYS_INLINE tw_u32v extend(flavour f, tw_u32v before, node block) {
    if (f.segmented && f.kind == TW_SCAN_ADD)
        before = tw_and_not(before, block.head);
    else if (f.segmented)
        before = choose(block.head, tw_words_of(f.size, identity(f)), before);
    return combine(f, before, block.total);
}

/* Leaves the left halves in `left`, and the whole blocks in `right`. */
TW_ALWAYS_INLINE void step_up(flavour f, int level, node *left, node *right) {
    exchange(f, level, &left->total, &right->total);
    if (f.segmented)
        exchange(f, level, &left->head, &right->head);
    *right = (node){extend(f, left->total, *right), left->head | right->head};
}

/* From the scan before each block, in `right`, to the scan before each of its halves. */
TW_ALWAYS_INLINE void step_down(flavour f, int level, node *left, node *right) {
    const tw_u32v before = right->total;
    right->total = extend(f, before, *left);
    left->total = before;
    exchange(f, level, &left->total, &right->total);
}

/* Returns the tile's total, in every word. */
TW_ALWAYS_INLINE node sweep_up(flavour f, tree *t) {
    UNROLL for (int level = 0; level < LEVELS; level++) {
        const int half = 1 << level;
        UNROLL for (int last = 2 * half - 1; last < VECTORS; last += 2 * half)
            step_up(f, level, &t->vectors[last - half], &t->vectors[last]);
    }
    node root = t->vectors[VECTORS - 1];
    UNROLL for (int top = 0; top < lane_levels(f); top++) {
        t->tops[top] = root;
        step_up(f, LEVELS + top, &t->tops[top], &root);
    }
    return root;
}

/* Leaves the exclusive scan in the vectors. At a head, it is the total of the segment before. */
TW_ALWAYS_INLINE void sweep_down(flavour f, tree *t, tw_u32v before) {
    node root = {.total = before};
    UNROLL for (int top = lane_levels(f) - 1; top >= 0; top--)
        step_down(f, LEVELS + top, &t->tops[top], &root);
    t->vectors[VECTORS - 1] = root;
    UNROLL for (int level = LEVELS - 1; level >= 0; level--) {
        const int half = 1 << level;
        UNROLL for (int last = 2 * half - 1; last < VECTORS; last += 2 * half)
            step_down(f, level, &t->vectors[last - half], &t->vectors[last]);
    }
}

TW_ALWAYS_INLINE tw_u32v heads_at(flavour f, const uint32_t *heads, int vector) {
    return f.segmented ? tw_load(heads + vector * TW_LANES) : (tw_u32v){0};
}

TW_ALWAYS_INLINE void scan_tile(flavour f, const tw_scan_job *job, tw_scan_stack *carry,
                                int64_t index, const char *input, char *output, const void *heads) {
    const int stride = tw_words_per_vector(f.size) * f.item_size;
    const bool ranked = f.kind == TW_SCAN_HIGHEST_RANK;
    const tw_order order = tw_scan_order(job);
    tree t;
    tw_prefetch(input, TW_PREFETCH_DISTANCE, VECTORS * stride);
    UNROLL for (int v = 0; v < VECTORS; v++) {
        tw_u32v words = load_items(f, input + v * stride);
        t.vectors[v] = (node){ranked ? rank(f.size, order, words) : words, heads_at(f, heads, v)};
    }
    const tw_u32v root = sweep_up(f, &t).total;
    const uint64_t before =
        carry->depth ? carry->blocks[carry->depth - 1].through.uint64 : identity(f);
    const tw_value total = {.int64 = f.size == 4 ? (int32_t)root[0] : ((tw_signed64v)root)[0]};
    const uint64_t after = tw_scan_stack_add(f.kind, carry, index, total, f.segmented).uint64;
    if (!output)
        return;
    tw_prefetch(output, TW_PREFETCH_DISTANCE, VECTORS * stride);
    sweep_down(f, &t, tw_words_of(f.size, before));

    /* The inclusive scan is the exclusive one, a word further on. */
    const bool exclusive = job->exclusive;
    const tw_u32v opening = tw_words_of(f.size, tw_scan_opening(job));
    UNROLL for (int v = 0; v < VECTORS; v++) {
        tw_u32v words = t.vectors[v].total;
        tw_u32v next = v + 1 < VECTORS ? t.vectors[v + 1].total : tw_words_of(f.size, after);
        if (!exclusive)
            words = pick(words, next, lane_numbers() + (uint32_t)f.size / 4);
        if (ranked)
            words = unrank(f.size, order, words);
        if (f.segmented && exclusive)
            words = choose(heads_at(f, heads, v), opening, words);
        store_items(f, output + v * stride, words);
    }
}

#define DEFINE_TILE(name, kind, item_size, segmented)                                              \
    static void name(const tw_scan_job *job, tw_scan_stack *carry, int64_t index,                  \
                     const void *input, void *output, const void *heads) {                         \
        scan_tile((flavour){kind, item_size, tw_scan_word_size(kind, item_size), segmented}, job,  \
                  carry, index, input, output, heads);                                             \
    }

#define DEFINE_TILES(name, kind)                                                                   \
    DEFINE_TILE(name##4, kind, 4, false)                                                           \
    DEFINE_TILE(name##4_segmented, kind, 4, true)                                                  \
    DEFINE_TILE(name##8, kind, 8, false)                                                           \
    DEFINE_TILE(name##8_segmented, kind, 8, true)                                                  \
    static const tw_scan_tiles name[] = {{name##4, name##4_segmented},                             \
                                         {name##8, name##8_segmented}};

DEFINE_TILES(integers, TW_SCAN_ADD)
DEFINE_TILES(ranks, TW_SCAN_HIGHEST_RANK)
DEFINE_TILES(floats, TW_SCAN_ADD_FLOATS)

tw_scan_tiles TW_SIMD_NAME(tw_scan_tiles)(const tw_scan_job *job) {
    static const tw_scan_tiles *const kinds[] = {
        [TW_SCAN_ADD] = integers, [TW_SCAN_HIGHEST_RANK] = ranks, [TW_SCAN_ADD_FLOATS] = floats};
    return kinds[tw_scan_kind_of(job)][tw_type_size(job->type) == 8];
}

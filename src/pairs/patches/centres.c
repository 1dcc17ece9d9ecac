#include "pairs/patches/centres.h"

#include <stdlib.h>

enum { LEAF_CENTRES = 8, MOST_LEVELS = 32 };

typedef struct {
    tw_vector at;
    double key; /* its place along the axis of a split */
    int32_t number;
} centre;

typedef struct {
    double low[3], high[3]; /* a box around its centres */
    double split;
    int axis;
    int first, end;
} node;

/* Node 1 is the root, node n has the children 2n and 2n + 1, and the leaves start at `leaves`. */
struct tw_centres {
    int leaves;
    centre *centres;
    node nodes[];
};

static double along(tw_vector vector, int axis) {
    return (const double[]){vector.x, vector.y, vector.z}[axis];
}

static int by_key(const void *a, const void *b) {
    const double first = ((const centre *)a)->key;
    const double second = ((const centre *)b)->key;
    return (first > second) - (first < second);
}

static void measure(node *box, const centre *centres) {
    box->axis = 0;
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = INFINITY;
        box->high[axis] = -INFINITY;
        for (int i = box->first; i < box->end; i++) {
            box->low[axis] = TW_MIN(box->low[axis], along(centres[i].at, axis));
            box->high[axis] = TW_MAX(box->high[axis], along(centres[i].at, axis));
        }
        if (box->high[axis] - box->low[axis] > box->high[box->axis] - box->low[box->axis])
            box->axis = axis;
    }
}

static void halve(tw_centres *tree, int n) {
    node *box = &tree->nodes[n];
    for (int i = box->first; i < box->end; i++)
        tree->centres[i].key = along(tree->centres[i].at, box->axis);
    qsort(tree->centres + box->first, (size_t)(box->end - box->first), sizeof(centre), by_key);
    const int middle = (box->first + box->end) / 2;
    box->split = (tree->centres[middle - 1].key + tree->centres[middle].key) / 2;
    tree->nodes[2 * n] = (node){.first = box->first, .end = middle};
    tree->nodes[2 * n + 1] = (node){.first = middle, .end = box->end};
}

tw_centres *tw_arrange_centres(const tw_vector *centres, int count) {
    int leaves = 1;
    while (leaves * LEAF_CENTRES < count)
        leaves *= 2;
    tw_centres *tree = calloc(1, sizeof *tree + 2 * leaves * sizeof(node) + count * sizeof(centre));
    if (!tree)
        return NULL;
    tree->leaves = leaves;
    tree->centres = (centre *)(tree->nodes + 2 * leaves);
    for (int i = 0; i < count; i++)
        tree->centres[i] = (centre){centres[i], 0, i};
    tree->nodes[1].end = count;
    for (int n = 1; n < 2 * leaves; n++) {
        measure(&tree->nodes[n], tree->centres);
        if (n < leaves)
            halve(tree, n);
    }
    return tree;
}

/* Rounding is monotonic, so this is at most the tw_chord2 of any centre in the box. */
static double chord2_to_box(const node *box, tw_vector point) {
    double nearest[3];
    for (int axis = 0; axis < 3; axis++) {
        const double capped = TW_MIN(along(point, axis), box->high[axis]);
        nearest[axis] = TW_MAX(capped, box->low[axis]);
    }
    return tw_chord2(point, (tw_vector){nearest[0], nearest[1], nearest[2]});
}

TW_ALWAYS_INLINE tw_nearest search(const tw_centres *tree, tw_vector point, int32_t ignored) {
    const double place[3] = {point.x, point.y, point.z};
    double least = INFINITY;
    int32_t best = 0;
    int waiting[MOST_LEVELS];
    waiting[0] = 1;
    for (int count = 1; count;) {
        int n = waiting[--count];
        if (chord2_to_box(&tree->nodes[n], point) > least)
            continue;
        while (n < tree->leaves) {
            n = 2 * n + (place[tree->nodes[n].axis] > tree->nodes[n].split);
            waiting[count++] = n ^ 1;
        }
        for (int i = tree->nodes[n].first; i < tree->nodes[n].end; i++) {
            const centre *candidate = &tree->centres[i];
            if (ignored >= 0 && candidate->number == ignored)
                continue;
            const double chord2 = tw_chord2(point, candidate->at);
            if (__builtin_expect(chord2 == least, 0))
                best = TW_MIN(best, candidate->number);
            best ^= (best ^ candidate->number) & -(chord2 < least); /* a branch is mispredicted */
            least = TW_MIN(chord2, least);
        }
    }
    return (tw_nearest){best, least};
}

tw_nearest tw_nearest_centre(const tw_centres *tree, tw_vector point) {
    return search(tree, point, -1);
}

tw_nearest tw_nearest_other(const tw_centres *tree, tw_vector point, int32_t ignored) {
    return search(tree, point, ignored);
}

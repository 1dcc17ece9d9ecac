/* A catalogue ordered into compact sky cells, under three levels of bounding balls.
 *
 * A cell has up to 32 points, a bunch up to 32 cells and a region up to 32 bunches, all of one
 * patch. A zone has up to 32 regions, of any patches. All of these are nodes, numbered in that
 * order, and each holds a run of the ordered points. */
#ifndef TW_PAIRS_TREE_H
#define TW_PAIRS_TREE_H

#include "pairs/sphere.h"

enum { TW_FAN_BITS = 5, TW_FAN = 1 << TW_FAN_BITS };

/* Lengths are at most a few, so float64 puts each out by a few times 2^-52. */
#define TW_LEAST_RADIUS 0x1p-47

typedef enum tw_level { TW_CELLS, TW_BUNCHES, TW_REGIONS, TW_ZONES, TW_LEVELS } tw_level;

/* A cell's points less its centre, which float32 holds far better than it would the points. Unused
 * places are 0. */
typedef struct tw_cell {
    float x[TW_FAN], y[TW_FAN], z[TW_FAN], square[TW_FAN];
} tw_cell;

/* Vector loops may read TW_FAN entries from any node or point on. */
typedef struct tw_tree {
    int starts[TW_LEVELS + 1]; /* the first node of each level */

    tw_vector *points; /* in the catalogue's order */
    uint32_t *order;
    int64_t *running; /* the sum of the weights before each ordered point; NULL without weights */
    tw_cell *cells;

    /* For each node. A centre is on the sphere, and a radius is a chord, with room for rounding.
     */
    double *x, *y, *z, *radius;
    int64_t *weight;
    int32_t *first, *count, *child, *children, *patch;
} tw_tree;

TW_SHARED tw_vector tw_point_at(const tw_tree *tree, int64_t place) {
    return tree->points[tree->order[place]];
}

TW_SHARED int64_t tw_weight_at(const tw_tree *tree, int64_t place) {
    return tree->running[place + 1] - tree->running[place];
}

TW_SHARED tw_vector tw_centre_of(const tw_tree *tree, int node) {
    const tw_vector centre = {tree->x[node], tree->y[node], tree->z[node]};
    return centre;
}

#endif

/* Which places of the ordered points each node of a tree has. The sizes of the patches alone decide
 * that: a patch has as few cells as will hold it, and they are halved evenly again and again. A
 * part of height h is what that gives when no part has over 2^h cells. */
#ifndef TW_PAIRS_LAYOUT_H
#define TW_PAIRS_LAYOUT_H

#include "pairs/tree/tree.h"

typedef struct tw_layout {
    int patches;
    const int64_t *starts; /* of each patch, and then the end */
} tw_layout;

/* The least height at which every patch is one part. */
int tw_layout_height(tw_layout layout);

/* Returns the number of parts. Unless `offsets` is NULL, writes their starts and then the end. */
int tw_lay_parts(tw_layout layout, int height, int64_t *offsets);

/* Sets the tree's `starts`. */
void tw_count_nodes(tw_layout layout, tw_tree *tree);

/* Fills the tree's arrays of int32_t, which must be in host memory. `offsets` is room for one more
 * than its cells. */
void tw_lay_nodes(tw_layout layout, const tw_tree *tree, int64_t *offsets);

#endif

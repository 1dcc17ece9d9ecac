/* The centres of patches in a k-d tree, for finding the one nearest to a point. */
#ifndef TW_PAIRS_CENTRES_H
#define TW_PAIRS_CENTRES_H

#include "pairs/sphere.h"

typedef struct tw_centres tw_centres;

typedef struct tw_nearest {
    int32_t number;
    double chord2;
} tw_nearest;

/* Returns NULL if memory runs out. Release the tree with free(). */
tw_centres *tw_arrange_centres(const tw_vector *centres, int count);

/* The centre with the least tw_chord2, or the lowest of several. The tree's shape changes no
 * answer. */
tw_nearest tw_nearest_centre(const tw_centres *tree, tw_vector point);

/* The same among all centres but one. If there is no other, the chord is infinite. */
tw_nearest tw_nearest_other(const tw_centres *tree, tw_vector point, int32_t ignored);

#endif

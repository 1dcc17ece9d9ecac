/* Spherical k-means, with the same result on every machine and thread count. */
#ifndef TW_PAIRS_KMEANS_H
#define TW_PAIRS_KMEANS_H

#include "core/context.h"
#include "pairs/sphere.h"

/* Divides `count` distinct points, in no spatial order, into `clusters` of them, which are no more.
 * `middles` gets the index of the point nearest the mean of each. Reports the progress of a whole
 * call. */
tw_status tw_kmeans(tw_context *context, const tw_vector *points, int count, int clusters,
                    uint64_t seed, int *middles);

#endif

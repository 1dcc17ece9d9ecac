/* The stages of building a tree. Each works on independent items, so the CPU runs it as a loop and
 * the GPU with a thread for each. The shape of a tree affects speed alone, never a count. */
#ifndef TW_PAIRS_STAGES_H
#define TW_PAIRS_STAGES_H

#include <string.h>

#include "pairs/tally.h"
#include "pairs/tree/tree.h"
#include "truewarp.h"

/* A stage, and about how many cycles a CPU spends on an item. */
#define TW_FOR_EACH_STAGE(EACH)                                                                    \
    EACH(sample, 100)                                                                              \
    EACH(place, 100)                                                                               \
    EACH(seek, 200) EACH(aim, 800) EACH(key, 300) EACH(weigh, 40) EACH(fill, 900) EACH(bound, 600)

typedef struct tw_census {
    unsigned long long fault;    /* the complement of the first bad point's index, or 0 */
    unsigned long long heaviest; /* the bits of the largest weight's magnitude */
} tw_census;

typedef struct tw_axis {
    tw_vector origin, direction;
} tw_axis;

typedef struct tw_build {
    tw_catalogue catalogue;
    int patches; /* 0 without a jackknife */
    int shift;
    tw_tree tree;
    int64_t first_item, items; /* of the stage at hand */

    tw_vector *samples;
    tw_census *census;
    int32_t *sorted_patches;
    int64_t *offsets; /* of the parts that the points are in so far */
    int parts;
    tw_axis *axes; /* along which each part is cut next */
    float *keys;
    tw_total *sums; /* for each patch: its weights as `pairs`, and their squares as the weight */
} tw_build;

TW_SHARED void tw_raise(unsigned long long *word, unsigned long long value) {
#ifdef __CUDACC__
    if (value > *(volatile unsigned long long *)word)
        atomicMax(word, value);
#else
    unsigned long long seen = __atomic_load_n(word, __ATOMIC_RELAXED);
    while (value > seen && !__atomic_compare_exchange_n(word, &seen, value, true, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED)) {
    }
#endif
}

/* For the cost model: points from all over the catalogue, which is not yet checked. */
TW_SHARED void tw_stage_sample(const tw_build *build, int64_t item) {
    const int64_t stride = build->catalogue.count / build->items;
    const int64_t index = item * stride + item * 2654435761 % stride;
    const double ra = build->catalogue.ra[index];
    const double dec = build->catalogue.dec[index];
    build->samples[item] = tw_is_on_sky(ra, dec) ? tw_direction(ra, dec) : tw_direction(0, 0);
}

/* Checks a point, and takes it into the census. */
TW_SHARED bool tw_admit_point(const tw_catalogue *catalogue, int patches, int64_t point,
                              tw_census *census) {
    const double weight = catalogue->weights ? fabs(catalogue->weights[point]) : 0;
    if (!tw_is_on_sky(catalogue->ra[point], catalogue->dec[point]) || !(weight <= TW_MAX_WEIGHT) ||
        (patches && (uint32_t)catalogue->patches[point] >= (uint32_t)patches)) {
        tw_raise(&census->fault, ~(unsigned long long)point);
        return false;
    }
    unsigned long long bits;
    memcpy(&bits, &weight, sizeof bits);
    if (bits)
        tw_raise(&census->heaviest, bits);
    return true;
}

/* Puts a point on the sphere, if it is sound. */
TW_SHARED void tw_stage_place(const tw_build *build, int64_t point) {
    const tw_catalogue *catalogue = &build->catalogue;
    if (!tw_admit_point(catalogue, build->patches, point, build->census))
        return;
    build->tree.points[point] = tw_direction(catalogue->ra[point], catalogue->dec[point]);
    build->tree.order[point] = (uint32_t)point;
}

/* Finds where a patch starts, once the points are sorted by patch. */
TW_SHARED void tw_stage_seek(const tw_build *build, int64_t patch) {
    int64_t low = 0;
    for (int64_t high = build->catalogue.count; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (build->sorted_patches[middle] < patch)
            low = middle + 1;
        else
            high = middle;
    }
    build->offsets[patch] = low;
}

typedef struct tw_box {
    tw_vector low, high;
} tw_box;

TW_SHARED tw_box tw_empty_box(void) {
    const tw_box box = {{4, 4, 4}, {-4, -4, -4}};
    return box;
}

TW_SHARED tw_box tw_box_with(tw_box box, tw_vector at, double radius) {
    const tw_box wider = {{TW_MIN(box.low.x, at.x - radius), TW_MIN(box.low.y, at.y - radius),
                           TW_MIN(box.low.z, at.z - radius)},
                          {TW_MAX(box.high.x, at.x + radius), TW_MAX(box.high.y, at.y + radius),
                           TW_MAX(box.high.z, at.z + radius)}};
    return wider;
}

TW_SHARED tw_vector tw_middle_of(tw_box box) {
    const tw_vector middle = {(box.low.x + box.high.x) / 2, (box.low.y + box.high.y) / 2,
                              (box.low.z + box.high.z) / 2};
    return middle;
}

/* The point of the sphere that is above the middle. */
TW_SHARED tw_vector tw_centre_over(tw_box box) {
    const tw_vector middle = tw_middle_of(box);
    const double length = sqrt(tw_dot(middle, middle));
    const tw_vector anywhere = {0, 0, 1};
    const tw_vector above = {middle.x / length, middle.y / length, middle.z / length};
    return length < 1e-9 ? anywhere : above;
}

/* Chooses the longest of a part's three extents: east, north and up, as seen from its middle. Those
 * change little from one cut to the next, so that cells come out close to square. */
TW_SHARED void tw_stage_aim(const tw_build *build, int64_t part) {
    const int64_t first = build->offsets[part];
    const int64_t count = build->offsets[part + 1] - first;
    tw_box box = tw_empty_box();
    for (int i = 0; i < TW_FAN; i++)
        box = tw_box_with(box, tw_point_at(&build->tree, first + count * i / TW_FAN), 0);
    const tw_vector origin = tw_middle_of(box);
    const double off_axis = sqrt(origin.x * origin.x + origin.y * origin.y + 1e-60);
    const double length = sqrt(off_axis * off_axis + origin.z * origin.z);
    const tw_vector east = {-origin.y / off_axis, (origin.x + 1e-30) / off_axis, 0};
    const double sine = origin.z / length;
    const double cosine = off_axis / length;
    const tw_vector north = {-east.y * sine, east.x * sine, cosine};
    const tw_vector up = {east.y * cosine, -east.x * cosine, sine};

    box = tw_empty_box();
    for (int i = 0; i < TW_FAN; i++) {
        const tw_vector point = tw_point_at(&build->tree, first + count * i / TW_FAN);
        const tw_vector seen = {tw_dot(point, east), tw_dot(point, north), tw_dot(point, up)};
        box = tw_box_with(box, seen, 0);
    }
    const tw_vector size = tw_minus(box.high, box.low);
    build->axes[part].origin = origin;
    build->axes[part].direction = size.z > TW_MAX(size.x, size.y) ? up
                                  : size.y > size.x               ? north
                                                                  : east;
}

/* The ordered points lie all over memory. A GPU has other threads to run while it waits for one. */
TW_SHARED void tw_look_ahead(const tw_build *build, int64_t place) {
#ifndef __CUDACC__
    const int64_t ahead = TW_MIN(place + 2 * TW_FAN, build->catalogue.count - 1);
    const tw_vector *point = &build->tree.points[build->tree.order[ahead]];
    __builtin_prefetch(&point->x, 0, 2);
    __builtin_prefetch(&point->z, 0, 2);
#endif
}

/* Gives the points that now stand in a cell's places their distances along their part's axis. */
TW_SHARED void tw_stage_key(const tw_build *build, int64_t cell) {
    const int first = build->tree.first[cell];
    const int end = first + build->tree.count[cell];
    int part = 0;
    for (int rest = build->parts; rest > 1; rest -= rest / 2)
        part += build->offsets[part + rest / 2] <= first ? rest / 2 : 0;
    const tw_axis axis = build->axes[part];
    for (int place = first; place < end; place++) {
        tw_look_ahead(build, place);
        build->keys[place] =
            (float)tw_dot(tw_minus(tw_point_at(&build->tree, place), axis.origin), axis.direction);
    }
}

/* Leaves the weights in `running` for a scan, and zeros after them. */
TW_SHARED void tw_stage_weigh(const tw_build *build, int64_t place) {
    build->tree.running[place] =
        place < build->catalogue.count
            ? tw_fixed_weight(build->catalogue.weights, build->tree.order[place], build->shift)
            : 0;
}

TW_SHARED void tw_set_ball(const tw_tree *tree, int64_t node, tw_vector centre, double radius) {
    const int first = tree->first[node];
    tree->x[node] = centre.x;
    tree->y[node] = centre.y;
    tree->z[node] = centre.z;
    tree->radius[node] = radius * (1 + 0x1p-20) + TW_LEAST_RADIUS;
    tree->weight[node] =
        tree->running ? tree->running[first + tree->count[node]] - tree->running[first] : 0;
}

TW_SHARED void tw_stage_fill(const tw_build *build, int64_t cell) {
    const tw_tree *tree = &build->tree;
    const int first = tree->first[cell];
    const int count = tree->count[cell];
    tw_box box = tw_empty_box();
    for (int i = 0; i < count; i++)
        box = tw_box_with(box, tw_point_at(tree, first + i), 0);
    const tw_vector centre = tw_centre_over(box);

    double farthest = 0;
    for (int i = 0; i < TW_FAN; i++) {
        const tw_vector offset =
            tw_minus(i < count ? tw_point_at(tree, first + i) : centre, centre);
        const double square = tw_dot(offset, offset);
        tree->cells[cell].x[i] = (float)offset.x;
        tree->cells[cell].y[i] = (float)offset.y;
        tree->cells[cell].z[i] = (float)offset.z;
        tree->cells[cell].square[i] = (float)square;
        farthest = TW_MAX(farthest, square);
    }
    tw_set_ball(tree, cell, centre, sqrt(farthest));

    if (!tree->running)
        return;
    tw_tally sums = {tree->weight[cell], 0};
    for (int i = 0; i < count; i++)
        sums.weight += (tw_wide)tw_weight_at(tree, first + i) * tw_weight_at(tree, first + i);
    tw_add_tally(&build->sums[tree->patch[cell]], sums);
}

/* Puts a ball around the balls of a node's children. */
TW_SHARED void tw_stage_bound(const tw_build *build, int64_t node) {
    const tw_tree *tree = &build->tree;
    const int first = tree->child[node];
    const int end = first + tree->children[node];
    tw_box box = tw_empty_box();
    for (int child = first; child < end; child++)
        box = tw_box_with(box, tw_centre_of(tree, child), tree->radius[child]);
    const tw_vector centre = tw_centre_over(box);
    double radius = 0;
    for (int child = first; child < end; child++) {
        const double far = sqrt(tw_chord2(tw_centre_of(tree, child), centre)) + tree->radius[child];
        radius = TW_MAX(radius, far);
    }
    tw_set_ball(tree, node, centre, radius);
}

#endif

/* The points are sorted by patch. Then each round sorts every part along its longest axis, which
 * cuts it into slabs of equal numbers of points: the parts of the next round. So cells are full and
 * compact however the points cluster, and whatever shape a survey or a patch has. */
#include "pairs/tree/build.h"

#include <inttypes.h>
#include <stdlib.h>

#include "pairs/checks.h"
#include "pairs/tree/layout.h"
#include "scan/variants.h"
#include "sort/variants.h"

/* The heights at which parts are cut. Many slabs at a time save rounds, and few keep them square.
 */
static const int heights[] = {0, 1, 2, 4, 5, 7, 10, 13, 16, 19, 22, 25, 28};

enum { NODE_INTEGERS = 5, NODE_DOUBLES = 5 };

static tw_status refuse_point(tw_workshop *workshop, const char *name, const tw_build *build,
                              int64_t index) {
    const tw_catalogue *catalogue = &build->catalogue;
    double ra;
    double dec;
    double weight = 0;
    int32_t patch;
    TW_TRY(tw_fetch(workshop, &ra, catalogue->ra + index, sizeof ra));
    TW_TRY(tw_fetch(workshop, &dec, catalogue->dec + index, sizeof dec));
    if (!tw_is_on_sky(ra, dec))
        return tw_refuse_position(workshop->context, name, index, ra, dec);
    if (catalogue->weights)
        TW_TRY(tw_fetch(workshop, &weight, catalogue->weights + index, sizeof weight));
    if (!(fabs(weight) <= TW_MAX_WEIGHT))
        return TW_FAIL(workshop->context, TW_ERROR_ARGUMENT,
                       "point %" PRId64 " of %s has weight %g, but weights run from %g to %g",
                       index, name, weight, -TW_MAX_WEIGHT, TW_MAX_WEIGHT);
    TW_TRY(tw_fetch(workshop, &patch, catalogue->patches + index, sizeof patch));
    return TW_FAIL(workshop->context, TW_ERROR_ARGUMENT,
                   "point %" PRId64 " of %s is in patch %d, but patches run from 0 to %d", index,
                   name, patch, build->patches - 1);
}

/* Chooses a grid on which no sum of weights can pass 2^62, nor any sum of products 2^124. */
tw_status tw_judge_census(tw_workshop *workshop, const char *name, tw_census census,
                          tw_build *build) {
    if (census.fault)
        return refuse_point(workshop, name, build, (int64_t)~census.fault);
    double heaviest;
    memcpy(&heaviest, &census.heaviest, sizeof heaviest);
    if (heaviest == 0)
        return TW_OK;
    if (heaviest < 1 / TW_MAX_WEIGHT)
        return TW_FAIL(workshop->context, TW_ERROR_ARGUMENT,
                       "the largest weight of %s is %g, but must be at least %g unless it is 0",
                       name, heaviest, 1 / TW_MAX_WEIGHT);
    int weight_bits;
    frexp(heaviest, &weight_bits);
    build->shift = 62 - weight_bits - (tw_log2((uint32_t)build->catalogue.count) + 1);
    return TW_OK;
}

static tw_status place_points(tw_workshop *workshop, const tw_pairs_job *job, const tw_side *side,
                              tw_build *build) {
    tw_catalogue *catalogue = &build->catalogue;
    const size_t count = (size_t)catalogue->count;
    if (job->memory == TW_MEMORY_HOST) {
        TW_TRY(tw_bring(workshop, count * sizeof(double), &catalogue->ra));
        TW_TRY(tw_bring(workshop, count * sizeof(double), &catalogue->dec));
        TW_TRY(tw_bring(workshop, count * sizeof(double), &catalogue->weights));
        TW_TRY(tw_bring(workshop, count * sizeof(int32_t), &catalogue->patches));
    }
    TW_TRY(tw_take(workshop, count * sizeof(tw_vector), &build->tree.points));
    TW_TRY(tw_take(workshop, count * sizeof(uint32_t), &build->tree.order));
    TW_TRY(tw_take_zeros(workshop, sizeof(tw_census), &build->census));
    TW_TRY(tw_run_stage(workshop, TW_STAGE_place, build, 0, catalogue->count));
    if (!side->sums)
        return TW_OK;
    tw_census census;
    TW_TRY(tw_fetch(workshop, &census, build->census, sizeof census));
    return tw_judge_census(workshop, side->name, census, build);
}

static tw_status sort_order(tw_workshop *workshop, const tw_build *build, tw_type type,
                            const void *keys, tw_segments segments) {
    const tw_sort_job sort = {.keys = keys,
                              .sorted = build->keys,
                              .values = build->tree.order,
                              .sorted_values = build->tree.order,
                              .count = build->catalogue.count,
                              .segments = segments,
                              .type = type,
                              .value_size = sizeof(uint32_t)};
    return tw_run_inner(workshop->context, &tw_sort_operation, &sort, workshop->device);
}

static tw_status group_patches(tw_workshop *workshop, tw_build *build, int64_t *starts) {
    starts[0] = 0;
    starts[1] = build->catalogue.count;
    if (!build->patches)
        return TW_OK;
    TW_TRY(sort_order(workshop, build, TW_INT32, build->catalogue.patches, (tw_segments){0}));
    build->sorted_patches = (int32_t *)build->keys;
    TW_TRY(tw_run_stage(workshop, TW_STAGE_seek, build, 0, build->patches + 1));
    return tw_fetch(workshop, starts, build->offsets,
                    (size_t)(build->patches + 1) * sizeof *starts);
}

static void point_at_integers(tw_tree *tree, int32_t *block, size_t room) {
    int32_t **arrays[NODE_INTEGERS] = {&tree->first, &tree->count, &tree->child, &tree->children,
                                       &tree->patch};
    for (size_t i = 0; i < NODE_INTEGERS; i++)
        *arrays[i] = block + i * room;
}

static tw_status make_nodes(tw_workshop *workshop, tw_layout layout, int64_t *offsets,
                            tw_tree *tree) {
    tw_count_nodes(layout, tree);
    const size_t room = (size_t)tree->starts[TW_LEVELS] + TW_FAN;
    int32_t *integers;
    TW_TRY(tw_take(workshop, (size_t)tree->starts[TW_BUNCHES] * sizeof(tw_cell), &tree->cells));
    TW_TRY(tw_take(workshop, NODE_INTEGERS * room * sizeof *integers, &integers));
    TW_TRY(tw_take_zeros(workshop, NODE_DOUBLES * room * sizeof(double), &tree->x));
    tree->y = tree->x + room;
    tree->z = tree->y + room;
    tree->radius = tree->z + room;
    tree->weight = (int64_t *)(tree->radius + room);

    int32_t *laid = calloc(NODE_INTEGERS * room, sizeof *laid);
    if (!laid)
        return TW_OUT_OF_MEMORY(workshop->context);
    point_at_integers(tree, laid, room);
    tw_lay_nodes(layout, tree, offsets);
    point_at_integers(tree, integers, room);
    const tw_status status = tw_send(workshop, integers, laid, NODE_INTEGERS * room * sizeof *laid);
    free(laid);
    return status;
}

/* The height of the parts that a round leaves. The first only halves: slabs of a whole sphere would
 * be hoops, which the next round would cut into pieces that lie far apart. */
static int next_height(int height, int top) {
    int below = 0;
    while (heights[below + 1] < height)
        below++;
    return height == top ? top - 1 : heights[below];
}

static tw_status cut_parts(tw_workshop *workshop, tw_layout layout, int64_t *offsets,
                           tw_build *build) {
    const int cells = build->tree.starts[TW_BUNCHES];
    TW_TRY(tw_take(workshop, (size_t)cells * sizeof(tw_axis), &build->axes));
    const int top = tw_layout_height(layout);
    for (int height = top; height > 0; height = next_height(height, top)) {
        build->parts = tw_lay_parts(layout, height, offsets);
        TW_TRY(tw_send(workshop, build->offsets, offsets,
                       (size_t)(build->parts + 1) * sizeof *offsets));
        TW_TRY(tw_run_stage(workshop, TW_STAGE_aim, build, 0, build->parts));
        TW_TRY(tw_run_stage(workshop, TW_STAGE_key, build, 0, cells));
        const tw_segments parts = {build->offsets, build->parts};
        TW_TRY(sort_order(workshop, build, TW_FLOAT32, build->keys,
                          parts.count > 1 ? parts : (tw_segments){0}));
    }
    return TW_OK;
}

static tw_status weigh_points(tw_workshop *workshop, tw_layout layout, tw_build *build) {
    const int64_t room = build->catalogue.count + TW_FAN + 1;
    TW_TRY(tw_take(workshop, (size_t)room * sizeof(int64_t), &build->tree.running));
    TW_TRY(tw_take_zeros(workshop, (size_t)layout.patches * sizeof(tw_total), &build->sums));
    TW_TRY(tw_run_stage(workshop, TW_STAGE_weigh, build, 0, room));
    const tw_scan_job scan = {.input = build->tree.running,
                              .output = build->tree.running,
                              .count = room,
                              .type = TW_INT64,
                              .exclusive = true};
    return tw_run_inner(workshop->context, &tw_scan_operation, &scan, workshop->device);
}

/* Each patch may have one cell that is not full. */
static size_t offsets_room(const tw_pairs_job *job, const tw_side *side) {
    return (size_t)(side->catalogue.count / TW_FAN + job->patches + 2);
}

/* `starts` and `offsets` are room in host memory. */
static tw_status build_tree(tw_workshop *workshop, const tw_pairs_job *job, tw_side *side,
                            int64_t *starts, int64_t *offsets) {
    tw_build build = {.catalogue = side->catalogue, .patches = job->patches, .shift = side->shift};
    const tw_layout layout = {TW_MAX(job->patches, 1), starts};
    TW_TRY(place_points(workshop, job, side, &build));
    TW_TRY(tw_take(workshop, (size_t)build.catalogue.count * sizeof(float), &build.keys));
    TW_TRY(tw_take(workshop, offsets_room(job, side) * sizeof *offsets, &build.offsets));
    TW_TRY(group_patches(workshop, &build, starts));
    TW_TRY(make_nodes(workshop, layout, offsets, &build.tree));
    TW_TRY(cut_parts(workshop, layout, offsets, &build));
    if (job->has_weights)
        TW_TRY(weigh_points(workshop, layout, &build));
    for (int level = TW_CELLS; level < TW_LEVELS; level++)
        TW_TRY(tw_run_stage(workshop, level == TW_CELLS ? TW_STAGE_fill : TW_STAGE_bound, &build,
                            build.tree.starts[level], build.tree.starts[level + 1]));
    side->tree = build.tree;
    side->shift = build.shift;
    if (!side->sums)
        return TW_OK;
    if (job->has_weights)
        return tw_fetch(workshop, side->sums, build.sums,
                        (size_t)layout.patches * sizeof(tw_total));
    for (int patch = 0; patch < layout.patches; patch++) {
        const unsigned long long count = (unsigned long long)(starts[patch + 1] - starts[patch]);
        side->sums[patch] = (tw_total){count, count, 0};
    }
    return TW_OK;
}

static tw_cost side_cost(const tw_context *context, const tw_pairs_job *job, const tw_side *side,
                         tw_device device) {
    const tw_machine machine = tw_machine_of(context);
    const double count = (double)side->catalogue.count;
    const double cells = count / TW_FAN / TW_MAX(job->patches, 1);
    const int top = (int)ceil(log2(fmax(cells, 1)));
    int rounds = job->patches > 0;
    for (int height = top; height > 0; height = next_height(height, top))
        rounds++;
    if (device == TW_DEVICE_CPU) {
        const double cycles = count * (150 + 50 * job->has_weights + 80 * rounds);
        return tw_share_among_threads(&machine.cpu, cycles / machine.cpu.hertz, count / 16384);
    }
    const tw_gpu_model *gpu = &machine.gpu;
    const double sent = 16 + 8 * !!side->catalogue.weights + 4 * !!job->patches;
    const double copying =
        tw_copy_cost(gpu, job->memory == TW_MEMORY_HOST ? count * sent : 0, 8).seconds;
    const double launching = (rounds + 2) * 4 * gpu->launch_seconds;
    const double moving = (rounds + 2) * count * 450 / gpu->memory_bytes_per_second;
    const char *bound = copying > TW_MAX(launching, moving) ? "transfer"
                        : launching > moving                ? "launch"
                                                            : "bandwidth";
    return (tw_cost){copying + launching + moving, bound, 0};
}

double tw_build_seconds(const tw_context *context, const tw_pairs_job *job, tw_device device) {
    return side_cost(context, job, &job->sides[0], device).seconds +
           (job->same ? 0 : side_cost(context, job, &job->sides[1], device).seconds);
}

double tw_least_tree_bytes(const tw_pairs_job *job) {
    const size_t each = 2 * sizeof(double) + sizeof(tw_vector) + sizeof(uint32_t) + sizeof(float) +
                        sizeof(tw_cell) / TW_FAN;
    return (double)each * (double)(job->sides[0].catalogue.count + job->sides[1].catalogue.count);
}

tw_status tw_build_tree(tw_workshop *workshop, const tw_pairs_job *job, tw_side *side) {
    tw_context *context = workshop->context;
    const double began = tw_now();
    const int steps = tw_step_count(context);
    int64_t *starts = malloc(((size_t)job->patches + 2) * sizeof *starts);
    int64_t *offsets = malloc(offsets_room(job, side) * sizeof *offsets);
    const tw_status status = starts && offsets ? build_tree(workshop, job, side, starts, offsets)
                                               : TW_OUT_OF_MEMORY(context);
    free(starts);
    free(offsets);
    tw_forget_steps(context, steps);
    TW_TRY(status);
    tw_record_step(context, "order a catalogue into sky cells", workshop->device, 0,
                   side_cost(context, job, side, workshop->device), began);
    return TW_OK;
}

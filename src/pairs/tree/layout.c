#include "pairs/tree/layout.h"

static int64_t cells_of(tw_layout layout, int patch) {
    return TW_CEIL_DIV(layout.starts[patch + 1] - layout.starts[patch], TW_FAN);
}

static int height_of(int64_t cells) {
    return cells > 1 ? tw_log2((uint32_t)(cells - 1)) + 1 : 0;
}

int tw_layout_height(tw_layout layout) {
    int64_t most = 0;
    for (int patch = 0; patch < layout.patches; patch++)
        most = TW_MAX(most, cells_of(layout, patch));
    return height_of(most);
}

int tw_lay_parts(tw_layout layout, int height, int64_t *offsets) {
    int total = 0;
    for (int patch = 0; patch < layout.patches; patch++) {
        const int64_t start = layout.starts[patch];
        const int64_t points = layout.starts[patch + 1] - start;
        const int64_t cells = cells_of(layout, patch);
        const int halvings = TW_MAX(height_of(cells) - height, 0);
        const int parts = (int)TW_MIN(cells, INT64_C(1) << halvings);
        for (int part = 0; offsets && part < parts; part++) {
            const int64_t cell = height ? cells * part >> halvings : part;
            offsets[total + part] = start + points * cell / cells;
        }
        total += parts;
    }
    if (offsets)
        offsets[total] = layout.starts[layout.patches];
    return total;
}

void tw_count_nodes(tw_layout layout, tw_tree *tree) {
    int *starts = tree->starts;
    starts[TW_CELLS] = 0;
    for (int level = TW_CELLS; level < TW_ZONES; level++)
        starts[level + 1] = starts[level] + tw_lay_parts(layout, level * TW_FAN_BITS, 0);
    starts[TW_LEVELS] =
        starts[TW_ZONES] + TW_CEIL_DIV(starts[TW_ZONES] - starts[TW_REGIONS], TW_FAN);
}

static void lay_level(tw_layout layout, const tw_tree *tree, int level, const int64_t *offsets) {
    int patch = 0;
    int child = level == TW_CELLS ? 0 : tree->starts[level - 1];
    for (int node = tree->starts[level]; node < tree->starts[level + 1]; node++, offsets++) {
        while (layout.starts[patch + 1] <= offsets[0])
            patch++;
        tree->patch[node] = patch;
        tree->first[node] = (int32_t)offsets[0];
        tree->count[node] = (int32_t)(offsets[1] - offsets[0]);
        tree->child[node] = child;
        while (child < tree->starts[level] && tree->first[child] < offsets[1])
            child++;
        tree->children[node] = child - tree->child[node];
    }
}

void tw_lay_nodes(tw_layout layout, const tw_tree *tree, int64_t *offsets) {
    for (int level = TW_CELLS; level < TW_ZONES; level++) {
        tw_lay_parts(layout, level * TW_FAN_BITS, offsets);
        lay_level(layout, tree, level, offsets);
    }
    const int regions = tree->starts[TW_ZONES] - tree->starts[TW_REGIONS];
    for (int zone = 1; zone <= TW_CEIL_DIV(regions, TW_FAN); zone++)
        offsets[zone] = offsets[TW_MIN(zone * TW_FAN, regions)];
    lay_level(layout, tree, TW_ZONES, offsets);
}

/* The arithmetic that the pair kernels rely on: sines, bounds, tables and shares of work. */
#include "pairs/gpu/arguments.h"
#include "pairs/tree/layout.h"
#include "support.h"

static uint64_t seed = 1;

static double uniform(void) {
    return tw_random_fraction(&seed);
}

/* From 1 down to 10^-decades. */
static double any_scale(double decades) {
    return pow(10, -decades * uniform());
}

static void sines_are_good_to_two_ulps(void **state) {
    const long double radians = acosl(-1) / 180;
    for (int i = 0; i < 100000; i++) {
        const double degrees = (2 * uniform() - 1) * (i % 2 ? 800 : 45 * any_scale(20));
        const tw_turn turn = tw_turn_of(degrees);
        const long double sine = sinl(degrees * radians);
        assert_true(fabsl(turn.sine - sine) <= 0x1p-51 * (i % 2 ? 0.5 : fabsl(sine)));
        assert_true(fabsl(turn.cosine - cosl(degrees * radians)) <= 0x1p-52);
    }
    for (int quarter = -8; quarter <= 8; quarter++)
        assert_true(tw_turn_of(90.0 * quarter).sine * tw_turn_of(90.0 * quarter).cosine == 0);
}

typedef struct {
    tw_vector centre, point;
    double radius;
    tw_view offset;
} ball;

static ball ball_near(double ra, double dec, double size) {
    const double point_dec = fmax(fmin(dec + size * (uniform() - 0.5), 90), -90);
    ball b = {.centre = tw_direction(ra, dec),
              .point = tw_direction(ra + size * (uniform() - 0.5), point_dec)};
    const tw_vector offset = tw_minus(b.point, b.centre);
    b.radius = sqrt(tw_dot(offset, offset)) * (1 + 0x1p-20) + 0x1p-47;
    b.offset =
        (tw_view){(float)offset.x, (float)offset.y, (float)offset.z, (float)tw_dot(offset, offset)};
    return b;
}

/* Each point is on the rim of its ball. The balls are anything from together to antipodal. */
static void the_bounds_hold_at_every_scale(void **state) {
    for (int i = 0; i < 500000; i++) {
        const double ra = 360 * uniform();
        const double dec = i % 4 ? 180 * uniform() - 90 : 0;
        const double apart = 180 * any_scale(i % 3 ? 12 : 1);
        const ball a = ball_near(ra, dec, 360 * any_scale(14));
        const ball b =
            ball_near(ra + (i % 5 ? apart : 180 - apart), i % 5 ? dec : -dec, 360 * any_scale(14));
        const tw_vector way = tw_minus(b.centre, a.centre);
        const double chord2 = tw_chord2(a.point, b.point);
        const double radii = a.radius + b.radius;
        const tw_arc centres = tw_arc_of(tw_dot(way, way));
        const tw_range range = tw_range_of(centres, radii);
        assert_true(range.low <= chord2 && chord2 < range.high);
        const tw_range back = tw_range_of(tw_arc_of(chord2), radii); /* as rings use it */
        assert_true(back.low <= tw_dot(way, way) && tw_dot(way, way) < back.high);

        const tw_cell home = {{a.offset.x}, {a.offset.y}, {a.offset.z}, {a.offset.base}};
        const tw_view view = {2 * (float)way.x, 2 * (float)way.y, 2 * (float)way.z,
                              (float)(tw_dot(way, way) - chord2)};
        const float error = tw_pair_terms(tw_home_view(&home, 0, 1), tw_point_view(view, b.offset));
        assert_true(fabsf(error) <= tw_error_bound(centres.chord + radii, radii));
    }
}

static void check_table(const tw_window *window, const double *edges) {
    int32_t table[TW_ENTRIES];
    assert_in_range(window->entries, 1, TW_ENTRIES);
    tw_fill_table(window, edges, table);
    for (int edge = window->span.from; edge < window->span.to; edge++) {
        const int at = (int)((edges[edge] - window->origin) * window->scale);
        const int steps[] = {-1, 0, 1, TW_MOST_DOUBT - 1, TW_MOST_DOUBT};
        for (int i = 0; i < 5; i++) {
            const int key = at + steps[i];
            assert_in_range(key, 1, tw_last_key(window) - 1);
            const int sum = key + table[key >> TW_ENTRY_BITS];
            assert_int_equal(sum >> TW_SLOT_SHIFT, edge - window->span.from + (steps[i] >= 0));
            assert_int_equal(TW_MIN(sum & TW_PAST_EDGE, TW_MOST_DOUBT),
                             steps[i] < 0 ? TW_MOST_DOUBT : steps[i]);
        }
    }
}

static void a_table_has_every_edge_of_its_window(void **state) {
    enum { EDGES = 2000 };
    double edges[EDGES];
    for (int kind = 0; kind < 4; kind++) {
        for (int i = 0; i < EDGES; i++) {
            const double along = (i + 1.0) / EDGES;
            const double angles[] = {180 * along, 10 * pow(1e-9, 1 - along), 89 + along,
                                     20 * (along + uniform() / EDGES)};
            edges[i] = tw_edge_chord2(angles[kind]);
        }
        for (tw_span rest = {0, EDGES}; rest.from < rest.to;) {
            const tw_window window = tw_next_window(edges, rest, 1000);
            assert_in_range(window.span.to - rest.from, 1, 1000);
            check_table(&window, edges);
            rest.from = window.span.to;
        }
    }
}

static void one_ticket_owns_each_unit(void **state) {
    for (int i = 0; i < 3000; i++) {
        const uint64_t before = (uint64_t)(0x1p61 * any_scale(20));
        const tw_stretch home = {before, 1 + (uint64_t)(0x1p36 * any_scale(12))};
        const uint64_t line = before + home.length + (uint64_t)(i % 2) * before;
        const uint32_t tickets = 1 + (uint32_t)tw_random_below(&seed, 300);
        const int region = tw_random_below(&seed, 1 << 26);
        int owners = 0;
        for (uint32_t ticket = 0; ticket < tickets; ticket++)
            owners += tw_owns_unit(tw_ticket_stretch(line, tickets, ticket), home, region, i);
        assert_int_equal(owners, 1);
    }
}

static void nodes_cover_their_children_and_keep_to_a_patch(void **state) {
    const int64_t starts[] = {0, 0, 1, 33, 66, 1090, 1090, 2115, 34883, 67652, 1200000, 1200000};
    const tw_layout layout = {sizeof starts / sizeof *starts - 1, starts};
    tw_tree tree = {0};
    tw_count_nodes(layout, &tree);
    const size_t nodes = (size_t)tree.starts[TW_LEVELS];
    int32_t **arrays[] = {&tree.first, &tree.count, &tree.child, &tree.children, &tree.patch};
    for (int i = 0; i < 5; i++)
        *arrays[i] = allocate(nodes * sizeof(int32_t));
    int64_t *offsets = allocate(nodes * sizeof *offsets);
    tw_lay_nodes(layout, &tree, offsets);
    for (int level = TW_CELLS; level < TW_LEVELS; level++) {
        int end = 0;
        for (int node = tree.starts[level]; node < tree.starts[level + 1]; node++) {
            assert_int_equal(tree.first[node], end);
            end += tree.count[node];
            if (level != TW_ZONES)
                assert_in_range(end, starts[tree.patch[node]] + 1, starts[tree.patch[node] + 1]);
            assert_in_range(level == TW_CELLS ? tree.count[node] : tree.children[node], 1, TW_FAN);
            if (level == TW_CELLS)
                continue;
            const int last = tree.child[node] + tree.children[node] - 1;
            assert_in_range(last, tree.starts[level - 1], tree.starts[level] - 1);
            assert_int_equal(tree.first[tree.child[node]], tree.first[node]);
            assert_int_equal(tree.first[last] + tree.count[last], end);
        }
        assert_int_equal(end, starts[layout.patches]);
    }
    for (int i = 0; i < 5; i++)
        free(*arrays[i]);
    free(offsets);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sines_are_good_to_two_ulps),
        cmocka_unit_test(the_bounds_hold_at_every_scale),
        cmocka_unit_test(a_table_has_every_edge_of_its_window),
        cmocka_unit_test(one_ticket_owns_each_unit),
        cmocka_unit_test(nodes_cover_their_children_and_keep_to_a_patch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Catalogues in every format, files of bin edges, and the numbers in cells. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/catalogue.h"
#include "formats/decimal.h"
#include "formats/edges.h"
#include "harness.h"

static unsigned choices;

static void read_points(void) {
    static const catalogue_columns requests[8] = {
        {0},
        {.weights = "w"},
        {.weights = "w", .patches = "patch", .weights_optional = true},
        {"2", .dec = "col1"},
        {"x", "y", "3", .patches = "4"},
        {.dec = "3", .unit = "rad"},
        {.ra = "lon", .unit = "h"},
        {.weights = "3", .patches = "3"}};
    catalogue points = read_catalogue("input", &requests[choices % 8]);
    assert(points.count > 0);
    for (int64_t i = 0; i < points.count; i++) {
        assert(isfinite(points.ra[i]) && fabs(points.dec[i]) <= 90);
        assert(!points.weights || isfinite(points.weights[i]));
        assert(!points.patches || llabs(points.patches[i]) < 1LL << 53);
    }
    free_catalogue(&points);
}

static void read_bins(void) {
    int bins;
    double *edges = read_edges("input", choices % 2 ? "arcmin" : NULL, &bins);
    assert(bins > 0 && edges[0] >= 0);
    for (int i = 0; i < bins; i++)
        assert(edges[i] < edges[i + 1] && isfinite(edges[i + 1]));
    free(edges);
}

static void compare_with_strtod(sample input) {
    char *text = strndup(input.data, input.size);
    char *end;
    double ours;
    const double theirs = strtod(text, &end);
    if (parse_decimal(text, &ours) && !*end && !isnan(theirs))
        assert(ours == theirs && !signbit(ours) == !signbit(theirs));
    free(text);
}

void fuzz(sample input) {
    choices = take_choices(&input) % 16;
    as_file("input", input);
    attempt(choices < 8 || choices > 9 ? read_points : read_bins);
    compare_with_strtod(input);
}

#include "wtheta/bins.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "failure.h"
#include "formats/catalogue.h"
#include "formats/edges.h"
#include "formats/numeral.h"
#include "formats/pattern.h"

static double in_degrees(double angle, const char *unit) {
    const double size = degrees_per_unit(unit);
    if (size < 1)
        return angle / round(1 / size); /* 1/60 is not exact, but 60 is */
    const bool rounded_pi = size == 180 / M_PI && angle >= M_PI && angle <= 3.1416;
    return rounded_pi ? 180 : angle * size;
}

static double parse_angle(struct argp_state *state, const char *text, const char *unit) {
    numeral angle;
    if (!parse_numeral(text, TW_FLOAT64, &angle) ||
        !(angle.value >= 0 && in_degrees((double)angle.value, unit) <= 180))
        argp_error(state, "--bins takes angles from 0 to %.16g %s, not '%s'",
                   180 / degrees_per_unit(unit), unit, text);
    return fabs((double)angle.value);
}

void parse_bins(struct argp_state *state, bins_request *request) {
    const char *text = request->text;
    if (!matches(text, "^(log|lin):[^:]*:[^:]*:[^:]*$")) {
        if (access(text, F_OK) && !strchr(text, '/') && matches(text, "[:,]|^[0-9]+$"))
            argp_error(state, "--bins takes log:LO:HI:N, lin:LO:HI:N or a file, not '%s'", text);
        request->path = text;
        return;
    }
    char *rest = strdupa(text);
    request->logarithmic = !strcasecmp(strsep(&rest, ":"), "log");
    request->low = parse_angle(state, strsep(&rest, ":"), request->unit);
    request->high = parse_angle(state, strsep(&rest, ":"), request->unit);
    request->count = (int)parse_integer(state, "the N of --bins", rest, 1, TW_MAX_BINS);
    if (request->low >= request->high)
        argp_error(state, "--bins %s: LO must be below HI", text);
    if (request->logarithmic && !isfinite(request->high / request->low))
        argp_error(state, "--bins %s: logarithmic bins must start above 0", text);
}

/* A number of twice a double's precision, as the sum of two. */
typedef struct {
    double high, low;
} wide;

static wide times(wide a, wide b) {
    const double product = a.high * b.high;
    const double rest = fma(a.high, b.high, -product) + (a.high * b.low + a.low * b.high);
    const double sum = product + rest;
    return (wide){sum, rest - (sum - product)};
}

/* The last bit of pow differs between maths libraries, and could move a pair or turn saved counts
 * away. So pow only starts Newton's method, which gives the doubles nearest the true edges. */
static void space_logarithmically(double *edges, int count, double low, double high) {
    wide ratio = {pow(high / low, 1.0 / count), 0};
    for (int round = 0; round < 3; round++) {
        wide edge = {low, 0};
        for (int i = 0; i < count; i++) {
            edges[i] = edge.high;
            edge = times(edge, ratio);
        }
        ratio = times(ratio, (wide){1, (high - edge.high - edge.low) / edge.high / count});
    }
}

static double *edges_of_range(const bins_request *range) {
    double *edges = resize(NULL, (size_t)range->count + 1, sizeof *edges);
    if (range->logarithmic)
        space_logarithmically(edges, range->count, range->low, range->high);
    else
        for (int i = 0; i < range->count; i++)
            edges[i] = i * ((range->high - range->low) / range->count) + range->low;
    edges[range->count] = range->high;
    return edges;
}

bins make_bins(const bins_request *request) {
    bins made = {.count = request->count, .unit = request->unit};
    const char *given = request->unit_given ? request->unit : NULL;
    made.edges =
        request->path ? read_edges(request->path, given, &made.count) : edges_of_range(request);
    made.degrees = resize(NULL, (size_t)made.count + 1, sizeof *made.degrees);
    for (int i = 0; i <= made.count; i++) {
        made.degrees[i] = in_degrees(made.edges[i], made.unit);
        if (made.degrees[i] > 180)
            fail("%s: the edge %s %s is past 180 degrees; see --bin-unit", request->text,
                 spell_double(made.edges[i]).text, made.unit);
        if (i && !(made.degrees[i] > made.degrees[i - 1]))
            fail("%s: the bin at %s %s is too narrow for its edges to differ", request->text,
                 spell_double(made.edges[i]).text, made.unit);
    }
    return made;
}

void free_bins(bins *made) {
    free(made->edges);
    free(made->degrees);
}

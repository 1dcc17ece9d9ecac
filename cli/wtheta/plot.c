#include "wtheta/plot.h"

#include <math.h>
#include <string.h>

#include "formats/chart.h"
#include "formats/output.h"

#define POSITIVE_COLOUR "#1769aa"
#define NEGATIVE_COLOUR "#c8501e"

/* How many bins have a w of each kind, and the least and greatest size of one. */
typedef struct {
    int positive, negative, zero, missing;
    double least, most;
} census;

/* Without patches it is Poisson's. It is 0 where it cannot be estimated. */
static double error_of(const measurement *result, int bin) {
    const tw_correlation *found = &result->correlation;
    const double pairs = (double)result->terms[DD].counts.pairs[bin];
    const double error = found->errors ? found->errors[bin] : fabs(1 + found->w[bin]) / sqrt(pairs);
    return isfinite(error) ? error : 0;
}

static census take_census(const measurement *result) {
    census all = {.least = INFINITY};
    for (int b = 0; b < result->bins->count; b++) {
        const double w = result->correlation.w[b];
        all.positive += w > 0;
        all.negative += w < 0;
        all.zero += w == 0;
        all.missing += isnan(w) != 0;
        all.least = fmin(all.least, fabs(w));
        all.most = fmax(all.most, fabs(w));
    }
    return all;
}

/* A first bin that starts at 0 is drawn as if it were like the second. */
static double low_edge(const bins *edges, int bin, bool logarithmic) {
    const double *at = edges->edges;
    return logarithmic && at[bin] == 0 ? at[1] * (at[1] / at[2]) : at[bin];
}

/* Logarithmic if the bins widen, over a decade or more. */
static chart_axis angle_axis(const bins *edges, const char *label) {
    const double *at = edges->edges;
    const int last = edges->count;
    const bool logarithmic = last > 1 && at[last] - at[last - 1] > 2 * (at[1] - at[0]) &&
                             low_edge(edges, 0, true) > 0 &&
                             at[last] >= 10 * low_edge(edges, 0, true);
    return (chart_axis){label, logarithmic, low_edge(edges, 0, logarithmic), at[last]};
}

/* Logarithmic for what looks like a power law: mostly positive, over a decade or more. */
static chart_axis correlation_axis(const measurement *result, census all, bool logarithmic_angles) {
    double low = 0;
    double high = 0;
    for (int b = 0; b < result->bins->count; b++) {
        low = fmin(low, result->correlation.w[b] - error_of(result, b));
        high = fmax(high, result->correlation.w[b] + error_of(result, b));
    }
    const char *label = "w(\u03B8)";
    if (logarithmic_angles && !all.zero && all.positive >= 2 * all.negative &&
        all.most >= 10 * all.least)
        return (chart_axis){all.negative ? "|w(\u03B8)|" : label, true, all.least / 2,
                            fmax(high, -low) * 1.5};
    const double margin = high > low ? 0.06 * (high - low) : 1;
    return (chart_axis){label, false, low - margin, high + margin};
}

static void draw_bin(FILE *svg, const chart *frame, const measurement *result, int bin) {
    const double low = low_edge(result->bins, bin, frame->x.logarithmic);
    const double high = result->bins->edges[bin + 1];
    const double x = (chart_x(frame, low) + chart_x(frame, high)) / 2;
    const bool mirrored = frame->y.logarithmic && result->correlation.w[bin] < 0;
    const double w = mirrored ? -result->correlation.w[bin] : result->correlation.w[bin];
    const double error = error_of(result, bin);
    const double radius = fmin(3.5, fmax(1, 30 / sqrt(result->bins->count)));
    const char *colour = mirrored ? NEGATIVE_COLOUR : POSITIVE_COLOUR;
    fprintf(svg, "<g stroke='%s' stroke-width='%.1f'>", colour, 0.4 * radius);
    if (error > 0) {
        fprintf(svg, "<path d='M%.1f %.1fh%.1fm%.1f 0V%.1f", x - radius, chart_y(frame, w + error),
                2 * radius, -radius, chart_y(frame, w - error));
        if (w - error > frame->y.low) /* a bar that runs off the axis has no cap */
            fprintf(svg, "m%.1f 0h%.1f", -radius, 2 * radius);
        fputs("' fill='none'/>", svg);
    }
    fprintf(svg, "<circle cx='%.1f' cy='%.1f' r='%.1f' fill='%s'/></g>\n", x, chart_y(frame, w),
            radius, mirrored ? "white" : colour);
}

static void write_subtitle(char *text, size_t size, const measurement *result, census all,
                           bool mirrored) {
    char errors[48] = "Poisson errors";
    if (result->correlation.errors)
        snprintf(errors, sizeof errors, "jackknife errors, %d patches", result->options.patches);
    char missing[48] = "";
    if (all.missing)
        snprintf(missing, sizeof missing, "; no estimate in %d bin%s", all.missing,
                 all.missing == 1 ? "" : "s");
    snprintf(text, size, "Landy\u2013Szalay%s; %s%s%s", result->weighted ? ", weighted" : "",
             errors, mirrored && all.negative ? "; open circles are negative" : "", missing);
}

void write_plot(const char *path, const survey *all, const measurement *result) {
    char title[600];
    char subtitle[200];
    char angles[64];
    const char *second = all->files[DATA2].name;
    snprintf(title, sizeof title, "%s%s%s", basename(all->files[DATA].name),
             second ? " \u00D7 " : "", second ? basename(second) : "");
    snprintf(angles, sizeof angles, "\u03B8 (%s)", result->bins->unit);
    const census kinds = take_census(result);
    chart frame = {title, subtitle, .x = angle_axis(result->bins, angles)};
    frame.y = correlation_axis(result, kinds, frame.x.logarithmic);
    write_subtitle(subtitle, sizeof subtitle, result, kinds, frame.y.logarithmic);

    FILE *svg = output_open(path);
    chart_begin(svg, &frame);
    for (int b = 0; b < result->bins->count; b++)
        if (!isnan(result->correlation.w[b]))
            draw_bin(svg, &frame, result, b);
    chart_end(svg);
    output_close(svg, path);
}

/* The frame of an SVG chart: its titles, axes and grid. The caller draws what goes inside. */
#ifndef CLI_FORMATS_CHART_H
#define CLI_FORMATS_CHART_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    const char *label;
    bool logarithmic;
    double low, high; /* finite, with low below high, and above 0 if logarithmic */
} chart_axis;

/* Its texts may hold any bytes. */
typedef struct {
    const char *title, *subtitle;
    chart_axis x, y;
    bool whole;      /* linear axes have ticks at whole numbers only */
    bool named_rows; /* y has no ticks: the caller writes names in their place */
} chart;

void chart_begin(FILE *svg, const chart *frame);
void chart_end(FILE *svg);

void chart_text(FILE *svg, int x, int y, const char *attributes, const char *text);

/* Where a value is drawn. One that is past the end of its axis is drawn at that end. */
double chart_x(const chart *frame, double value);
double chart_y(const chart *frame, double value);

#endif

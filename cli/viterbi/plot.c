/* The sequences lie end to end along x, and the states along y. Steps are counted into a grid of
 * bounded size, whose cells are shaded by their share of a column. */
#include "viterbi/plot.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "failure.h"
#include "formats/chart.h"
#include "formats/output.h"
#include "team/team.h"

enum { SHADES = 4 };

typedef struct {
    const outline *paths;
    const step_grid *grid;
    chart frame;
} picture;

static int64_t first_step(const picture *plot, int column) {
    return column_start(plot->paths, plot->grid, column);
}

static double x_of_step(const picture *plot, int64_t step) {
    return chart_x(&plot->frame,
                   plot->frame.x.high * (double)step / (double)MAX(plot->paths->steps, 1));
}

/* Names read from the top down, and indexes from the bottom up. */
static double y_of_row(const picture *plot, int row) {
    const chart_axis *axis = &plot->frame.y;
    const double fraction = (row + 0.5) / plot->paths->rows;
    return chart_y(&plot->frame,
                   axis->low + (axis->high - axis->low) *
                                   (plot->frame.named_rows ? 1 - fraction : fraction));
}

/* From 0 to SHADES. It is rounded up, so that a single step shows. */
static int shade_of(const picture *plot, int column, int row) {
    const int64_t width = first_step(plot, column + 1) - first_step(plot, column);
    return (int)((SHADES * plot->grid->counts[column][row] + width - 1) / width);
}

static void draw_row(FILE *svg, const picture *plot, int row) {
    static const char *const colours[] = {"#1769aa", "#c8501e", "#2e7d4f",
                                          "#7b4fa3", "#a87b00", "#0b7f8c"};
    const chart *frame = &plot->frame;
    const double height =
        (chart_y(frame, frame->y.low) - chart_y(frame, frame->y.high)) / plot->paths->rows;
    for (int shade = 1; shade <= SHADES; shade++) {
        bool begun = false;
        for (int start = 0, end = 0; start < plot->grid->columns; start = ++end) {
            while (end < plot->grid->columns && shade_of(plot, end, row) == shade)
                end++;
            if (end == start)
                continue;
            if (!begun)
                fprintf(
                    svg, "<path class='row%d' stroke='%s' stroke-width='%.1f' opacity='%.1f' d='",
                    row, colours[frame->named_rows ? row % (sizeof colours / sizeof *colours) : 0],
                    frame->named_rows ? 0.6 * height : height, (1.0 + shade) / (1 + SHADES));
            begun = true;
            fprintf(svg, "M%.4g %.4gH%.4g", x_of_step(plot, first_step(plot, start)),
                    y_of_row(plot, row), x_of_step(plot, first_step(plot, end)));
        }
        if (begun)
            fputs("'/>\n", svg);
    }
}

/* Cuts a name to so many characters, of which the last is then an ellipsis. */
static phrase shorten(const char *name, size_t length, int characters) {
    phrase made;
    size_t kept = 0;
    size_t end = 0;
    for (int count = 0; end < MIN(length, sizeof made.text - 8) && count < characters; count++) {
        kept = end++;
        while (end < MIN(length, kept + 4) && (name[end] & 0xC0) == 0x80)
            end++;
    }
    snprintf(made.text, sizeof made.text, "%.*s%s", (int)(end < length ? kept : end), name,
             end < length ? "\u2026" : "");
    return made;
}

static void name_rows(FILE *svg, const picture *plot) {
    for (int row = 0; row < plot->paths->rows; row++) {
        const char *name = label_name(plot->paths->model, row);
        chart_text(svg, (int)x_of_step(plot, 0) - 6, (int)y_of_row(plot, row) + 4,
                   "font-size='12' text-anchor='end'", shorten(name, strlen(name), 12).text);
    }
}

/* Only the sequences that are wide enough get borders, and a name. */
static void mark_sequences(FILE *svg, const picture *plot) {
    enum { LEAST_WIDTH = 6, CHARACTER_WIDTH = 7 };
    const buffer *list = &plot->paths->long_sequences;
    const double top = chart_y(&plot->frame, plot->frame.y.high);
    const double bottom = chart_y(&plot->frame, plot->frame.y.low);
    for (size_t i = 0; i < list->size / sizeof(long_sequence); i++) {
        const long_sequence *each = (const long_sequence *)list->data + i;
        const double left = x_of_step(plot, each->start);
        const double right = x_of_step(plot, each->end);
        if (right - left < LEAST_WIDTH)
            continue;
        fprintf(svg, "<path d='M%.1f %.0fV%.0fM%.1f %.0fV%.0f' stroke='#3e4c59'/>\n", left, top,
                bottom, right, top, bottom);
        const int characters = (int)(right - left) / CHARACTER_WIDTH;
        if ((size_t)characters >= MIN(each->length, 4))
            chart_text(svg, (int)(left + right) / 2, (int)top - 3,
                       "font-size='10' text-anchor='middle'",
                       shorten(each->name, each->length, characters).text);
    }
}

static chart_axis position_axis(int64_t steps) {
    if (steps >= 10000000)
        return (chart_axis){"position (millions)", false, 0, (double)steps / 1e6};
    return (chart_axis){"position", false, 0, (double)MAX(steps, 1)};
}

static void write_subtitle(char *text, size_t size, const picture *plot) {
    const int64_t count = plot->paths->sequences;
    const int64_t dead = plot->grid->dead;
    char several[48] = "";
    if (count > 1)
        snprintf(several, sizeof several, " in %" PRId64 " sequences, end to end", count);
    char missing[48] = "";
    if (dead)
        snprintf(missing, sizeof missing, "; %" PRId64 " without a path", dead);
    snprintf(text, size, "Viterbi path: %" PRId64 " step%s%s%s%s", plot->paths->steps,
             plot->paths->steps == 1 ? "" : "s", several, missing,
             plot->paths->steps > plot->grid->columns ? "; paler where a state has part of a column"
                                                      : "");
}

static void draw(const char *path, const outline *paths, const step_grid *grid) {
    const chart_axis states = {paths->named ? "" : "state", false, -0.5,
                               paths->model->hmm.states - 0.5};
    char subtitle[200];
    const picture plot = {paths,
                          grid,
                          {basename(paths->source), subtitle, position_axis(paths->steps), states,
                           true, paths->named}};
    write_subtitle(subtitle, sizeof subtitle, &plot);

    FILE *svg = output_open(path);
    chart_begin(svg, &plot.frame);
    for (int row = 0; row < paths->rows; row++)
        draw_row(svg, &plot, row);
    if (paths->named)
        name_rows(svg, &plot);
    mark_sequences(svg, &plot);
    chart_end(svg);
    output_close(svg, path);
}

void plot_paths(const char *path, outline *paths) {
    step_grid *grid = count_steps(paths);
    if (team_rank() == 0)
        draw(path, paths, grid);
    free(grid);
}

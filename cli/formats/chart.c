#include "formats/chart.h"

#include <math.h>
#include <utf8proc.h>

enum { WIDTH = 760, HEIGHT = 520, LEFT = 92, RIGHT = 728, TOP = 72, BOTTOM = 452 };

static double fraction_along(const chart_axis *axis, double value) {
    const double within = fmin(fmax(value, axis->low), axis->high);
    return axis->logarithmic ? (log(within) - log(axis->low)) / (log(axis->high) - log(axis->low))
                             : (within - axis->low) / (axis->high - axis->low);
}

double chart_x(const chart *frame, double value) {
    return LEFT + (RIGHT - LEFT) * fraction_along(&frame->x, value);
}

double chart_y(const chart *frame, double value) {
    return BOTTOM + (TOP - BOTTOM) * fraction_along(&frame->y, value);
}

/* What XML cannot hold becomes the replacement character. */
static void write_escaped(FILE *svg, const char *text) {
    while (*text) {
        utf8proc_int32_t code;
        const utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
        if (code < ' ' || code == 0xFFFE || code == 0xFFFF)
            fputs("\uFFFD", svg);
        else if (code == '&' || code == '<' || code == '>')
            fprintf(svg, "&#%d;", code);
        else
            fwrite(text, 1, (size_t)length, svg);
        text += length > 0 ? length : 1;
    }
}

void chart_text(FILE *svg, int x, int y, const char *attributes, const char *text) {
    fprintf(svg, "<text x='%d' y='%d' %s>", x, y, attributes);
    write_escaped(svg, text);
    fputs("</text>\n", svg);
}

static void write_number(FILE *svg, const chart_axis *axis, double value) {
    const int exponent = value ? (int)floor(log10(fabs(value)) + 1e-9) : 0;
    if (!axis->logarithmic || (exponent >= -3 && exponent <= 3)) {
        fprintf(svg, "%s%.8g", value < 0 ? "\u2212" : "", fabs(value));
        return;
    }
    const double digit = round(value / pow(10, exponent));
    if (digit > 1)
        fprintf(svg, "%g\u00D7", digit);
    fprintf(svg, "10<tspan dy='-6' font-size='10'>%s%d</tspan>", exponent < 0 ? "\u2212" : "",
            exponent < 0 ? -exponent : exponent);
}

static void draw_tick(FILE *svg, const chart *frame, const chart_axis *axis, double value,
                      bool labelled) {
    const double slack = 1e-9 * (axis->logarithmic ? value : axis->high - axis->low);
    if (value < axis->low - slack || value > axis->high + slack)
        return;
    const bool across = axis == &frame->x;
    const double x = across ? chart_x(frame, value) : LEFT;
    const double y = across ? BOTTOM : chart_y(frame, value);
    if (labelled) {
        fprintf(svg, "<path d='M%.1f %.1f%c%d' stroke='%s'/>", x, y, across ? 'V' : 'H',
                across ? TOP : RIGHT, value ? "#e4e7eb" : "#7b8794");
        fprintf(svg, "<text x='%.1f' y='%.1f' text-anchor='%s'>", across ? x : x - 8,
                y + (across ? 21 : 4.5), across ? "middle" : "end");
        write_number(svg, axis, value);
        fputs("</text>", svg);
    }
    const int length = labelled ? 7 : 4;
    fprintf(svg, "<path d='M%.1f %.1f%s%d' stroke='#3e4c59'/>\n", x, y, across ? "v-" : "h",
            length);
}

static void draw_logarithmic_ticks(FILE *svg, const chart *frame, const chart_axis *axis) {
    const double decades = log10(axis->high) - log10(axis->low);
    const int stride = 1 + (int)(decades / 9);
    for (int power = (int)floor(log10(axis->low)); power <= (int)ceil(log10(axis->high)); power++) {
        draw_tick(svg, frame, axis, pow(10, power), power % stride == 0);
        for (int digit = 2; digit < 10 && stride == 1; digit++)
            draw_tick(svg, frame, axis, digit * pow(10, power),
                      decades < 2 && (digit == 2 || digit == 5));
    }
}

/* Up to eight steps of 1, 2 or 5 times a power of ten. */
static void draw_linear_ticks(FILE *svg, const chart *frame, const chart_axis *axis) {
    enum { STEPS = 8 };
    const double least = fmax((axis->high - axis->low) / STEPS, frame->whole);
    const double power = pow(10, floor(log10(least)));
    const double step = power * (least <= power       ? 1
                                 : least <= 2 * power ? 2
                                 : least <= 5 * power ? 5
                                                      : 10);
    for (int i = 0; i <= STEPS + 1 && step > 0; i++)
        draw_tick(svg, frame, axis, (floor(axis->low / step) + i) * step, true);
}

void chart_begin(FILE *svg, const chart *frame) {
    fprintf(svg,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='Helvetica, Arial, sans-serif' font-size='13' fill='#1f2933'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n",
            WIDTH, HEIGHT, WIDTH, HEIGHT);
    chart_text(svg, LEFT, 34, "font-size='17' font-weight='bold'", frame->title);
    chart_text(svg, LEFT, 56, "font-size='12' fill='#52606d'", frame->subtitle);
    chart_text(svg, (LEFT + RIGHT) / 2, HEIGHT - 18, "font-size='15' text-anchor='middle'",
               frame->x.label);
    chart_text(svg, -(TOP + BOTTOM) / 2, 26,
               "font-size='15' text-anchor='middle' transform='rotate(-90)'", frame->y.label);
    const chart_axis *axes[] = {&frame->x, &frame->y};
    for (int i = 0; i < (frame->named_rows ? 1 : 2); i++)
        (axes[i]->logarithmic ? draw_logarithmic_ticks : draw_linear_ticks)(svg, frame, axes[i]);
    fprintf(svg, "<path d='M%d %dH%dV%dH%dz' fill='none' stroke='#3e4c59'/>\n", LEFT, TOP, RIGHT,
            BOTTOM, LEFT);
}

void chart_end(FILE *svg) {
    fputs("</svg>\n", svg);
}

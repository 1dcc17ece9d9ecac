#include "formats/collector.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "failure.h"
#include "formats/pattern.h"
#include "truewarp.h"

/* Returns 0 if the file does not say. */
static double stated_degrees(const collector *points, column_names columns, role which,
                             const char *stated) {
    const char *name = columns.names ? columns.names[points->places[which]] : "";
    const excerpt unit = *stated ? excerpt_of(stated) : unit_in_name(name);
    if (matches(unit.text, "^\"?[hd]+[: ]?m+[: ]?s"))
        fail("%s: the %s is sexagesimal ('%s'); " SEXAGESIMAL_ADVICE, points->file,
             role_names[which], unit.text);
    if (*unit.text && !degrees_per_unit(unit.text))
        fail("%s: the %s has the unit '%s', which is no known unit of angle; give the right one "
             "with --unit",
             points->file, role_names[which], unit.text);
    return degrees_per_unit(unit.text);
}

void collect_units(collector *points, column_names columns, const char *ra_unit,
                   const char *dec_unit) {
    const double hour = degrees_per_unit("hour");
    const char *asked = points->wanted->unit;
    if (asked && !degrees_per_unit(asked))
        fail("'%s' is no known unit of angle", asked);
    const double ra =
        asked ? degrees_per_unit(asked) : stated_degrees(points, columns, RA, ra_unit);
    const double dec = !asked       ? stated_degrees(points, columns, DEC, dec_unit)
                       : ra == hour ? 1
                                    : ra;
    if (!ra != !dec && ra + dec != 1 && ra != hour)
        fail("%s: the %s is not in degrees, and the %s has no unit; give theirs with --unit",
             points->file, role_names[ra ? RA : DEC], role_names[ra ? DEC : RA]);
    points->degrees[RA] = ra ? ra : 1;
    points->degrees[DEC] = dec ? dec : 1;
}

/* Converts the value, or returns what is wrong with it. */
static const char *convert(const collector *points, role which, double *value) {
    if (which == WEIGHT)
        return fabs(*value) > TW_MAX_WEIGHT ? "is beyond the limit of 1e100" : NULL;
    if (which == PATCH) {
        if (*value != trunc(*value))
            return "is not a whole number";
        if (fabs(*value) >= 0x1p53)
            return "is beyond the limit of 2^53 - 1";
        memcpy(value, &(int64_t){(int64_t)*value}, sizeof *value);
        return NULL;
    }
    *value *= points->degrees[which];
    if (which == RA)
        return isinf(*value) ? "is too large" : NULL;
    /* In other units the pole may have been rounded up, at worst to float32. */
    if (fabs(*value) > (points->degrees[DEC] == 1 ? 90 : 90 * (1.0 + FLT_EPSILON)))
        return "is outside [-90, 90] degrees (are the columns and their unit the right ones?)";
    if (fabs(*value) > 90)
        *value = copysign(90, *value);
    return NULL;
}

void collect_row(collector *points, int64_t number) {
    if (points->count == TW_MAX_POINTS)
        fail("%s: has more than the limit of %d points", points->file, TW_MAX_POINTS);
    for (role which = RA; which < ROLES; which++) {
        if (!collects(points, which))
            continue;
        double *value = (double *)points->values[which].data + points->count;
        const double given = *value;
        if (!isfinite(given))
            fail("%s, %s %" PRId64 ": the %s is NaN, infinite or null", points->file,
                 points->row_word, number, role_names[which]);
        const char *fault = convert(points, which, value);
        if (fault)
            fail("%s, %s %" PRId64 ": the %s %.15g %s", points->file, points->row_word, number,
                 role_names[which], given, fault);
    }
    points->count++;
}

/* Whether the next values of a column are right as they stand. */
static bool need_no_change(const collector *points, role which, int64_t count) {
    if (which == PATCH || (which <= DEC && points->degrees[which] != 1))
        return false;
    const double limit = which == RA ? DBL_MAX : which == DEC ? 90 : TW_MAX_WEIGHT;
    const double *values = (const double *)points->values[which].data + points->count;
    int64_t within = 0;
    while (within < count && fabs(values[within]) <= limit)
        within++;
    return within == count;
}

void collect_rows(collector *points, int64_t count) {
    bool ready = count <= TW_MAX_POINTS - points->count;
    for (role which = RA; ready && count && which < ROLES; which++)
        ready = !collects(points, which) || need_no_change(points, which, count);
    if (ready)
        points->count += count;
    for (int64_t i = 0; !ready && i < count; i++)
        collect_row(points, points->count + 1);
}

/* The units of angle, as FITS, astropy and people spell them. */
#include <math.h>
#include <string.h>

#include "formats/catalogue.h"

double degrees_per_unit(const char *unit) {
    static const struct {
        double degrees;
        const char *spellings[8];
    } units[] = {
        {1, {"deg", "degs", "degree", "degrees", "decimal degrees", "\u00B0"}},
        {180 / M_PI, {"rad", "rads", "radian", "radians"}},
        {15, {"hourangle", "h", "hr", "hrs", "hour", "hours"}},
        {1 / 60.0, {"arcmin", "arcmins", "arcminute", "arcminutes"}},
        {1 / 3600.0, {"arcsec", "arcsecs", "arcsecond", "arcseconds"}},
        {1 / 3600e3, {"mas"}},
    };
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        for (const char *const *spelling = units[i].spellings; *spelling; spelling++)
            if (!strcasecmp(unit, *spelling))
                return units[i].degrees;
    return 0;
}

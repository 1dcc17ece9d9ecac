/* w(theta) with its error bars, as SVG. */
#ifndef CLI_WTHETA_PLOT_H
#define CLI_WTHETA_PLOT_H

#include "wtheta/measurement.h"

/* The measurement must have w. */
void write_plot(const char *path, const survey *all, const measurement *result);

#endif

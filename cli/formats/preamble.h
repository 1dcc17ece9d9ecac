/* What the lines above the rows of a text table say, besides the names of its columns. */
#ifndef CLI_FORMATS_PREAMBLE_H
#define CLI_FORMATS_PREAMBLE_H

#include "formats/text_layout.h"

#define TITLE_ADVICE "start it with # if it is a title"

/* Settles the units of the chosen columns. Fails if a title may be a point, and warns where the
 * usual reading of the file has something against it. */
void read_preamble(text_head head, const text_layout *layout, column_names columns,
                   collector *points);

#endif

/* Comments that describe a text table's columns one by one. */
#ifndef CLI_FORMATS_COLUMN_COMMENTS_H
#define CLI_FORMATS_COLUMN_COMMENTS_H

#include "formats/text_layout.h"

/* The unit that an ECSV header gives the column, or an empty one. */
excerpt ecsv_unit(text_head head, const char *name);

/* Names `count` columns from lines such as SExtractor's "# 4 ALPHA_J2000 Position [deg]". A name
 * keeps the unit in brackets. */
column_names numbered_names(text_head head, int64_t count);
void free_names(column_names columns);

#endif

/* IPAC tables, whose header lines have bars where the rows have spaces. */
#ifndef CLI_FORMATS_IPAC_H
#define CLI_FORMATS_IPAC_H

#include "formats/text_layout.h"

/* Whether a line at the top of a file is one of IPAC's keywords or comments. */
bool is_ipac_comment(const char *line);

/* If the header is IPAC's, rewrites it as that of a printed table: the bars become spaces and the
 * types a rule. Notes the lines of units and nulls, and returns the place after them, or else 0. */
int64_t unwrap_ipac(text_head head, text_layout *layout);

#endif

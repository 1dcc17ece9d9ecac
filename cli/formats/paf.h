/* PAF, the pairwise mapping format: its twelve columns, and the tags NM and cg. */
#ifndef CLI_FORMATS_PAF_H
#define CLI_FORMATS_PAF_H

#include <stdio.h>

#include "formats/records.h"

/* Fails if a record has no name. */
void paf_check_names(const records *all);

/* Writes the line of one hit, whose query is that record. The hits must have CIGARs. */
void paf_write(FILE *file, const records *queries, int64_t query, const records *targets,
               const tw_hits *hits, int64_t index);

#endif

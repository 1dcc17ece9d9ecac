/* Checks of strings that an option takes for nucleotides. Each fails on text beyond ASCII, and
 * warns of the first symbol that will not match as its user may expect, unless `*warned`,
 * which it then sets. */
#ifndef CLI_EDIT_NUCLEOTIDES_H
#define CLI_EDIT_NUCLEOTIDES_H

#include "formats/records.h"

void check_iupac(const records *batch, bool *warned);
/* For --both-strands without --iupac. */
void check_strands(const records *batch, bool *warned);

#endif

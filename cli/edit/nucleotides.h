/* Checks of strings that an option takes for nucleotides. Each fails on text beyond ASCII, and
 * warns of the first symbol that will not match as its user may expect. */
#ifndef CLI_EDIT_NUCLEOTIDES_H
#define CLI_EDIT_NUCLEOTIDES_H

#include "formats/records.h"

void check_iupac(const records *files, int count);
/* For --both-strands without --iupac. */
void check_strands(const records *files, int count);

#endif

/* Numbers as text: one a line, or all on one line. */
#ifndef CLI_FORMATS_NUMBER_LINES_H
#define CLI_FORMATS_NUMBER_LINES_H

#include "formats/input.h"
#include "formats/numbers.h"

typedef struct number_lines number_lines;

/* Reads ahead until the type is certain: for integers without a type, to the end. The result points
 * at its arguments. */
number_lines *number_lines_open(input *in, const numbers_options *options);
tw_type number_lines_type(const number_lines *file);
/* -1 until the end of the text has been seen. */
int64_t number_lines_total(const number_lines *file);
/* Returns less than `most` only at the end. */
int64_t number_lines_read(number_lines *file, void *values, int64_t most);
void number_lines_close(number_lines *file);

#endif

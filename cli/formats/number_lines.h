/* Numbers as text: one a line, or all on one line. */
#ifndef CLI_FORMATS_NUMBER_LINES_H
#define CLI_FORMATS_NUMBER_LINES_H

#include "formats/input.h"
#include "formats/numbers.h"

numbers read_number_lines(input *in, const numbers_options *options);

#endif

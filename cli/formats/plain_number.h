/* A quick way to read a number that is written as programs write them. */
#ifndef CLI_FORMATS_PLAIN_NUMBER_H
#define CLI_FORMATS_PLAIN_NUMBER_H

#include "formats/types.h"

typedef enum { NOT_PLAIN, PLAIN_INTEGER, PLAIN_DECIMAL } plain_form;

/* Gives what parse_numeral and store_number would. It leaves to them anything unusual, and any
 * number that they would round as an integer or find no room for. */
plain_form parse_plain_number(const char *text, tw_type type, bool decimal_comma, tw_value *value);

#endif

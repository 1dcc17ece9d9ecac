/* POSIX extended regular expressions, in any letter case. A pattern is known by its address, so it
 * must be a constant. They are slow: for headers and messages, not for every line. */
#ifndef CLI_FORMATS_PATTERN_H
#define CLI_FORMATS_PATTERN_H

#include <stdbool.h>

/* Where the pattern's first group starts in the text, or NULL if it does not match. */
const char *find_group(const char *text, const char *pattern);
bool matches(const char *text, const char *pattern);

#endif

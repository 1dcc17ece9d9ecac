/* Whether the records of two files pair up, as truewarp edit needs. */
#ifndef CLI_EDIT_PAIRING_H
#define CLI_EDIT_PAIRING_H

#include "formats/strings.h"

typedef struct {
    int side;
    int64_t line; /* or 0 */
} blank_line;

static inline bool is_single(const strings_file *file) {
    return !file->more && records_seen(&file->batch) == 1;
}

/* Follows each batch of the two files. `facing` starts as zero, and keeps the first blank line that
 * faces text, which only the ends of the files show to be a fault. */
void check_pairing(strings_file *files, blank_line *facing);

#endif

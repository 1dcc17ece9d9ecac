/* Text that is written during shares, and comes out in their order once they have all ended. */
#ifndef CLI_VITERBI_HELD_TEXT_H
#define CLI_VITERBI_HELD_TEXT_H

#include "formats/spool.h"

typedef struct {
    FILE *file;
    int64_t share;
    spool blocks;
    char pending[1 << 16];
} held_text;

held_text *hold_text(void);
/* Returns where to write during the share with this number. */
FILE *hold_for_share(held_text *text, int64_t share);
/* Every rank calls it, and rank 0 writes to `to`. It frees the text. */
void release_text(held_text *text, FILE *to);

#endif

/* The offsets of --segments, read in step with the numbers that they cut. */
#ifndef CLI_SEGMENTS_H
#define CLI_SEGMENTS_H

#include "arrays.h"

typedef struct {
    number_file file; /* zeros if there is none */
    int64_t next;     /* in its part */
    int64_t latest;   /* the last offset that was taken */
    buffer offsets;
} segment_file;

/* A NULL `path` leaves the numbers whole. */
segment_file open_segments(const char *path, const array_options *options);
/* Those of the operand's part, as a scan with a carry takes them. They last until the next call. */
tw_segments next_segments(segment_file *segments, number_file *operand);
void close_segments(segment_file *segments);

#endif

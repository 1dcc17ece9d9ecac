/* What scan, compact and sort share: their operand, the options for reading it, and the files that
 * go with it. */
#ifndef CLI_ARRAYS_H
#define CLI_ARRAYS_H

#include "formats/numbers.h"
#include "options.h"

typedef struct {
    common_options common;
    numbers_options reading;
    const char *variant;
    const char *path;
    bool piped; /* whether some file is standard input */
} array_options;

/* Children for a command's parser, which passes an array_options as child_inputs[0]. */
extern const struct argp_child array_parsers[];

#define ARRAY_HELP                                                                                 \
    "FILE is text with one number a line, or .npy; gzipped or not; - is standard input. Text is "  \
    "int64 if all of it is integers, and otherwise float64. The output has one number a line and " \
    "no header, or is .npy if -o names a file that ends so; a last .gz gzips either."
#define SEGMENTS_HELP "work on each segment alone; FILE has their offsets, from 0 to the count"

/* Returns `path`, unless it is a second use of standard input. */
const char *parse_path(struct argp_state *state, array_options *options, const char *path);

/* Also checks the variant and the output, so that no long reading comes before their failure. */
tw_context *open_array_context(const array_options *options, const char *operation);

/* Reads a file that has an entry for each of `all`, and a type of its own. */
numbers read_companion(const char *path, const array_options *options, const numbers *all);

/* A NULL `path` leaves the numbers whole. The caller frees the offsets. */
tw_segments read_segments(const char *path, const array_options *options, const numbers *all);

#endif

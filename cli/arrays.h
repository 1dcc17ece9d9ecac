/* What scan, compact and sort share: their operand, the options for reading it, and the files that
 * go with it. */
#ifndef CLI_ARRAYS_H
#define CLI_ARRAYS_H

#include "formats/number_writer.h"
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

/* Opens FILE: to be read in parts, unless `whole` or the output would feed it. */
number_file open_operand(const array_options *options, bool whole);

/* Each part's computation comes between these two. */
void begin_computing(tw_context *context, const array_options *options, const number_file *operand);
void end_computing(tw_context *context, tw_status status, const array_options *options,
                   const number_file *operand);

/* Opens a file that has an entry for each of the operand's numbers, and a type of its own. */
number_file open_companion(const char *path, const array_options *options,
                           const number_file *operand);
/* Reads the entries for the operand's part. */
void next_companion(number_file *companion, number_file *operand);

#endif

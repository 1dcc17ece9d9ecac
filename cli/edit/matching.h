/* The part of the command line that truewarp edit and truewarp search share. */
#ifndef CLI_EDIT_MATCHING_H
#define CLI_EDIT_MATCHING_H

#include "formats/strings.h"
#include "options.h"

typedef struct {
    common_options common;
    strings_options reading;
    tw_edit_options edit; /* the kind of symbol is known only once the strings are read */
    bool literal, ignore_case, cigar;
    const char *variant; /* or NULL */
    int operand_count;   /* the command checks it: only the first two are kept */
    const char *operands[2];
} matching_options;

/* Children for a command's parser, which passes a zeroed matching_options as child_inputs[0]. They
 * include the options of every command. */
extern const struct argp_child matching_parsers[];

/* Ends the program with a usage message if `option`, which needs a CIGAR, comes with --swaps. */
void refuse_swaps(struct argp_state *state, const matching_options *options, const char *option);

#define STRINGS_HELP                                                                               \
    "Files are FASTA, FASTQ or one string a line, gzipped or not; - is standard input. Text is "   \
    "compared by code point, and sequences without regard to case.\n\n"

#endif

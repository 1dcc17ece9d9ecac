/* FASTA and FASTQ. */
#ifndef CLI_FORMATS_SEQUENCE_H
#define CLI_FORMATS_SEQUENCE_H

#include "formats/input.h"
#include "formats/records.h"

/* Each appends the record whose header is the current line. It returns whether another follows, and
 * then leaves that one's header as the current line. To read in batches, stop once records_size is
 * large enough, and call records_clear before going on. */
bool read_fasta_record(input *in, records *all);
bool read_fastq_record(input *in, records *all);

/* What both are made of. */

/* The first character of a line after its indent, or 0. */
char line_marker(const input *in);
/* A line whose marker is ; or #. */
bool is_comment(const input *in);
/* Whether a line has only what a sequence may have. */
bool is_sequence(const input *in);
/* Takes the first word of the current line, after its marker, as the record's name. */
void append_name(const input *in, records *all);
/* Takes the current line's letters, and gap or stop signs. Spaces are dropped; anything else fails,
 * unless the records take any symbols. */
void append_sequence(const input *in, records *all);

/* Ends messages about a file that may have been taken for the wrong format. */
#define FORMAT_HINT " (for a file of one string a line, use --format lines)"

#endif

/* A file of strings: FASTA, FASTQ, or one string a line. */
#ifndef CLI_FORMATS_STRINGS_H
#define CLI_FORMATS_STRINGS_H

#include "formats/records.h"

typedef enum { FORMAT_AUTO, FORMAT_FASTA, FORMAT_FASTQ, FORMAT_LINES } strings_format;
#define STRINGS_FORMATS "auto|fasta|fastq|lines"

typedef struct {
    strings_format format;
    bool keep_empty; /* a blank line is a string, rather than skipped */
} strings_options;

/* Returns at least one record, or fails with the file, the line and the cause. */
records read_strings(const char *path, const strings_options *options);

#endif

/* A file of strings, read a record at a time: FASTA, FASTQ, or one string a line. */
#ifndef CLI_FORMATS_STRINGS_H
#define CLI_FORMATS_STRINGS_H

#include "formats/input.h"
#include "formats/records.h"

typedef enum { FORMAT_AUTO, FORMAT_FASTA, FORMAT_FASTQ, FORMAT_LINES } strings_format;
#define STRINGS_FORMATS "auto|fasta|fastq|lines"

typedef struct {
    strings_format format;
    bool keep_empty; /* a blank line is a string, rather than skipped */
    bool quiet;      /* no warnings, for a file that is read twice */
} strings_options;

typedef struct {
    records batch; /* what has been read, and not cleared by the caller */
    bool more;     /* whether a record follows. If not, the file is closed */
    /* In a file of lines: */
    int64_t last_record_line;
    bool skipped_blanks;

    input in;
    strings_options options;
    strings_format format, lookalike_format;
    int64_t lookalike_line; /* of what may be a header; 0 if the last lines look like no record */
    int64_t padded_line;    /* the first that ends in a space, which few people can see */
} strings_file;

/* These fail with the file, the line and the cause. Opening reads at least one record. */
strings_file strings_open(const char *path, const strings_options *options);
/* Appends the next record, of which there must be one. */
void strings_read(strings_file *file);

/* A guess at how many records there are in all, or 0 if a stream gives no hint. */
int64_t strings_expected(const strings_file *file);

#endif

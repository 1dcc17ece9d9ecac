/* Named strings in memory, laid out as the library takes them. */
#ifndef CLI_FORMATS_RECORDS_H
#define CLI_FORMATS_RECORDS_H

#include <stdbool.h>

#include "formats/buffer.h"
#include "truewarp.h"

typedef struct {
    const char *source; /* for messages */
    int64_t count;
    int64_t first;           /* how many came before these, and were cleared */
    buffer symbols, offsets; /* UTF-8, until records_widen makes code points of it */
    buffer names, name_offsets;
    bool sequences; /* from FASTA or FASTQ */
    bool beyond_ascii;
    /* Set by a caller that checks the symbols of FASTA and FASTQ itself: for each byte, whether a
     * symbol starts with it. */
    const bool *own_symbols;

    buffer line_numbers; /* for a file of lines, an int64_t for each record */
} records;

records records_create(const char *source);
void records_free(records *all);
/* Makes room for the next batch of the same file. */
void records_clear(records *all);

/* The bytes that they take, names and offsets included. */
static inline size_t records_size(const records *all) {
    return all->symbols.size + all->offsets.size + all->names.size + all->name_offsets.size;
}

/* Those of earlier batches included. */
static inline int64_t records_seen(const records *all) {
    return all->first + all->count;
}

/* Ends the record whose name and symbols have been appended. */
void records_end(records *all);
/* The same where a symbol is not one byte, or is held elsewhere: `end` counts all so far. */
void records_end_at(records *all, int64_t end);

bool is_ascii(const char *text, size_t length);
/* Appends text, composed to NFC. Returns false if it is not UTF-8. */
bool append_composed(buffer *to, const char *text, size_t length);

/* Adds text as a record that is its own name, composed to NFC. Returns false if it is not UTF-8. */
bool records_add_text(records *all, const char *text, size_t length);

/* The bytes of the record being appended. */
size_t records_open_size(const records *all);

const char *records_name(const records *all, int64_t index, size_t *length);
/* In symbols, once they are ASCII or widened. */
int64_t records_length(const records *all, int64_t index);

/* Makes ASCII letters upper case. */
void records_fold_case(records *all);
void records_widen(records *all);
/* Folds the case of widened text in any script, one code point to one, so that positions hold. */
void records_fold_wide_case(records *all);

tw_strings records_strings(const records *all);

#endif

/* The symbols of a model, and how text spells them. */
#ifndef CLI_VITERBI_ALPHABET_H
#define CLI_VITERBI_ALPHABET_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "truewarp.h"

enum { UNKNOWN_SYMBOL = -2 };

/* These tables give the index of a one-byte symbol, TW_MISSING or UNKNOWN_SYMBOL. */
typedef int32_t byte_table[256];

typedef struct {
    int count;
    json_t *indexes; /* by symbol, in NFC; NULL if the symbols are their indexes */
    size_t longest;  /* in bytes */
    char *word;      /* room for that and a NUL, which find_symbol overwrites */
    byte_table exact, any_case;
    bool has_words;     /* some symbol is longer than a character */
    bool ambiguous;     /* and could be read as several that are not */
    bool starts[256];   /* the bytes that some symbol starts with */
    char separators[5]; /* those of space, tab, comma and semicolon that are in no symbol */
} alphabet;

/* `symbols` is a list of `count` strings, or NULL. Fails with `source` if two are the same. */
alphabet make_alphabet(const char *source, const json_t *symbols, int count);
void free_alphabet(alphabet *symbols);

/* Returns the same as the tables do. The text need not end in a NUL. */
int32_t find_symbol(const alphabet *symbols, const char *text, size_t length);

/* The bytes of the UTF-8 character that the text starts with. */
size_t character_length(const char *text);
/* Takes UTF-8, and returns a new list of strings. */
json_t *list_characters(const char *text);

#endif

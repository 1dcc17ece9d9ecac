#include "viterbi/alphabet.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "failure.h"
#include "formats/decimal.h"
#include "formats/excerpt.h"
#include "formats/records.h"

enum { LONGEST_INDEX = 40 };

size_t character_length(const char *text) {
    size_t length = 1;
    while ((text[length] & 0xC0) == 0x80)
        length++;
    return length;
}

/* In NFC, with a NUL that the size leaves out. JSON's strings are valid UTF-8. */
static buffer compose(const char *text) {
    buffer composed = {0};
    append_composed(&composed, text, strlen(text));
    *buffer_reserve(&composed, 1) = '\0';
    return composed;
}

json_t *list_characters(const char *text) {
    json_t *list = json_array();
    const buffer composed = compose(text);
    for (const char *next = composed.data; *next; next += character_length(next))
        json_array_append_new(list, json_stringn(next, character_length(next)));
    free(composed.data);
    return list;
}

/* numpy.savetxt writes even indexes as floats. */
static int32_t parse_index(const alphabet *symbols, const char *word) {
    double index;
    return parse_decimal(word, &index) && index >= 0 && index < symbols->count &&
                   index == floor(index) && (*word != '0' || !isdigit((unsigned char)word[1]))
               ? (int32_t)index
               : UNKNOWN_SYMBOL;
}

int32_t find_symbol(const alphabet *symbols, const char *text, size_t length) {
    if (length == 1)
        return symbols->exact[(unsigned char)*text];
    if (length > symbols->longest)
        return UNKNOWN_SYMBOL;
    *(char *)mempcpy(symbols->word, text, length) = '\0';
    if (!symbols->indexes)
        return parse_index(symbols, symbols->word);
    const json_t *index = json_object_get(symbols->indexes, symbols->word);
    return index ? (int32_t)json_integer_value(index) : UNKNOWN_SYMBOL;
}

static void add_symbol(alphabet *symbols, const char *source, const char *text, int index) {
    const buffer name = compose(text);
    const json_t *earlier = json_object_get(symbols->indexes, name.data);
    if (earlier)
        fail("%s: symbols has '%s' twice, at %d and %d", source, excerpt_of(name.data).text,
             (int)json_integer_value(earlier), index);
    json_object_set_new(symbols->indexes, name.data, json_integer(index));
    symbols->starts[(unsigned char)*name.data] = true;
    symbols->longest = MAX(symbols->longest, name.size);
    symbols->has_words |= character_length(name.data) < name.size;
    if (name.size == 1)
        symbols->exact[(unsigned char)*name.data] = index;
    for (char *taken; (taken = strpbrk(symbols->separators, name.data));)
        memmove(taken, taken + 1, strlen(taken));
    free(name.data);
}

static bool has_ambiguous_word(const alphabet *symbols) {
    const char *name;
    json_t *index;
    json_object_foreach(symbols->indexes, name, index) {
        const char *rest = name;
        while (*rest && find_symbol(symbols, rest, character_length(rest)) >= 0)
            rest += character_length(rest);
        if (!*rest && name[character_length(name)])
            return true;
    }
    return false;
}

/* For a model of the four bases, T and U are one, and the other IUPAC codes are missing data. */
static void extend_to_iupac(alphabet *symbols) {
    int32_t *table = symbols->any_case;
    const int32_t fourth = table['T'] >= 0 ? table['T'] : table['U'];
    if (symbols->count != 4 || table['A'] < 0 || table['C'] < 0 || table['G'] < 0 || fourth < 0)
        return;
    table['T'] = table['t'] = table['U'] = table['u'] = fourth;
    for (const char *code = "NRYSWKMBDHVnryswkmbdhv"; *code; code++)
        table[(unsigned char)*code] = TW_MISSING;
    memcpy(symbols->exact, table, sizeof symbols->exact);
}

alphabet make_alphabet(const char *source, const json_t *symbols, int count) {
    alphabet made = {.count = count, .separators = " \t,;"};
    for (int c = 0; c < 256; c++)
        made.exact[c] = !symbols && isdigit(c) && c - '0' < count ? c - '0' : UNKNOWN_SYMBOL;
    if (symbols) {
        made.indexes = json_object();
        for (int i = 0; i < count; i++)
            add_symbol(&made, source, json_string_value(json_array_get(symbols, (size_t)i)), i);
    } else {
        made.longest = LONGEST_INDEX;
        made.has_words = count > 10;
    }
    made.word = resize(NULL, made.longest + 1, 1);
    made.ambiguous = symbols ? has_ambiguous_word(&made) : made.has_words;
    for (int c = 0; c < 256; c++)
        made.any_case[c] = made.exact[made.exact[c] < 0 && isalpha(c) ? c ^ ('a' - 'A') : c];
    extend_to_iupac(&made);
    return made;
}

void free_alphabet(alphabet *symbols) {
    json_decref(symbols->indexes);
    free(symbols->word);
}

#include "formats/column_names.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "failure.h"

const char *const role_names[ROLES] = {"right ascension", "declination", "weight", "patch"};
static const char *const options[ROLES] = {"--ra", "--dec", "--weights", "--patches"};

/* The Greek names also serve for other things, so they count only where the others are absent. */
typedef enum { LATIN, GREEK } alphabet;
static const char *const stems[2][2][6] = {
    [LATIN] = {{"ra", "rightascension", "targetra"},
               {"dec", "de", "decl", "declination", "targetdec"}},
    [GREEK] = {{"alpha", "alphawin"}, {"delta", "deltawin"}},
};
static const char *const frames[] = {"j2000", "2000", "icrs", "fk5", NULL};

/* The letters and digits before any bracket, in lower case. */
static excerpt key_of(const char *name) {
    excerpt key = {""};
    for (size_t n = 0; *name && !strchr("([", *name) && n + 1 < sizeof key.text; name++)
        if (isalnum((unsigned char)*name) || *name & 0x80)
            key.text[n++] = (char)tolower((unsigned char)*name);
    return key;
}

static const char *after_frame(const char *text) {
    for (const char *const *frame = frames; *frame; frame++)
        if (!strncasecmp(text, *frame, strlen(*frame)))
            return text + strlen(*frame);
    return text;
}

/* A usual name is a stem, then perhaps a frame, then perhaps a unit. */
static bool is_usual(const char *name, role which, alphabet letters, excerpt *unit) {
    const char *part = strrchr(name, '.'); /* astropy's columns of a SkyCoord, as "coord.ra" */
    const bool dotted = part && (!strcmp(part, ".ra") || !strcmp(part, ".dec"));
    const excerpt key = key_of(dotted ? part : name);
    for (const char *const *stem = stems[letters][which]; *stem; stem++) {
        if (strncmp(key.text, *stem, strlen(*stem)) != 0)
            continue;
        const char *rest = after_frame(key.text + strlen(*stem));
        if (!*rest || (rest[1] && degrees_per_unit(rest))) { /* "RAh" is the hours of h:m:s */
            *unit = excerpt_of(rest);
            return true;
        }
    }
    return false;
}

static excerpt unit_in_brackets(const char *name) {
    while ((name = strpbrk(name, "(["))) {
        name = after_frame(name + 1 + strspn(name + 1, " "));
        name += strspn(name, ",; ");
        excerpt unit = excerpt_of(name);
        size_t length = strcspn(unit.text, ",;)]");
        while (length && unit.text[length - 1] == ' ')
            length--;
        unit.text[length] = '\0';
        if (length && strcmp(unit.text, ".0") != 0) /* of "J2000.0" */
            return unit;
    }
    return (excerpt){""};
}

excerpt unit_in_name(const char *name) {
    excerpt unit = unit_in_brackets(name);
    for (int i = 0; i < 4 && !*unit.text; i++)
        is_usual(name, i % 2, i / 2, &unit);
    for (const char *end = name; !*unit.text && (end = strpbrk(end, "_/ ")) && *++end;)
        if (end[1] && degrees_per_unit(end))
            unit = excerpt_of(end);
    return unit;
}

int64_t place_of(const char *request) {
    request += strncasecmp(request, "col", 3) ? 0 : 3;
    const size_t digits = strspn(request, "0123456789");
    return digits && digits < 10 && !request[digits] ? strtol(request, NULL, 10) - 1 : NO_COLUMN;
}

/* The ways in which a name may answer a request, from the best. */
typedef enum { EXACTLY, IN_ANY_CASE, BY_KEY, USUAL_LATIN, USUAL_GREEK } likeness;

typedef struct {
    role which;
    const char *request; /* NULL for a usual name */
    likeness how;
} query;

static bool answers(const char *name, query asked) {
    if (asked.how == EXACTLY)
        return !strcmp(name, asked.request);
    if (asked.how == IN_ANY_CASE)
        return !strcasecmp(name, asked.request);
    if (asked.how == BY_KEY)
        return *key_of(name).text && !strcmp(key_of(name).text, key_of(asked.request).text);
    return is_usual(name, asked.which, asked.how == USUAL_LATIN ? LATIN : GREEK, &(excerpt){""});
}

static int64_t next_answer(column_names columns, query asked, int64_t from) {
    for (; columns.names && from < columns.count; from++)
        if (answers(columns.names[from], asked))
            return from;
    return NO_COLUMN;
}

static bool is_answered(column_names columns, query asked) {
    return next_answer(columns, asked, 0) != NO_COLUMN;
}

static query best_query(column_names columns, role which, const char *request) {
    if (!request) {
        const bool latin = is_answered(columns, (query){RA, NULL, USUAL_LATIN}) ||
                           is_answered(columns, (query){DEC, NULL, USUAL_LATIN});
        return (query){which, NULL, latin ? USUAL_LATIN : USUAL_GREEK};
    }
    query asked = {which, request, EXACTLY};
    while (asked.how < BY_KEY && !is_answered(columns, asked))
        asked.how++;
    return asked;
}

int coordinates_named(column_names columns, const catalogue_columns *wanted) {
    int named = 0;
    for (role which = RA; which <= DEC; which++) {
        const char *request = which == RA ? wanted->ra : wanted->dec;
        if (request && place_of(request) != NO_COLUMN)
            request = NULL;
        named += is_answered(columns, best_query(columns, which, request));
    }
    return named;
}

/* Lists the columns that answer, or with NULL all of them. */
static const char *listed(column_names columns, const query *asked) {
    static char list[4000];
    int length = 0;
    *list = '\0';
    for (int64_t i = 0; i < columns.count; i++) {
        if (asked && !answers(columns.names[i], *asked))
            continue;
        if (length + 100 > (int)sizeof list) {
            sprintf(list + length, ", ...");
            break;
        }
        length += sprintf(list + length, "%s'%s' (%" PRId64 ")", length ? ", " : "",
                          excerpt_of(columns.names[i]).text, i + 1);
    }
    return list;
}

_Noreturn static void refuse_missing(const char *file, column_names columns, query asked) {
    const char *what = role_names[asked.which];
    const char *option = options[asked.which];
    if (!columns.names && !asked.request)
        fail("%s: has no column for the %s: a catalogue needs at least two", file, what);
    if (!columns.names)
        fail("%s: has no column '%s' for the %s; it has %" PRId64 " without names, so give %s a "
             "place from 1",
             file, asked.request, what, columns.count, option);
    if (!asked.request)
        fail("%s: no column has a usual name for the %s; choose with %s among %s", file, what,
             option, listed(columns, NULL));
    fail("%s: has no column '%s' for the %s; its columns are %s", file, asked.request, what,
         listed(columns, NULL));
}

static int64_t choose(const char *file, column_names columns, role which, const char *request,
                      bool optional) {
    const query asked = best_query(columns, which, request);
    int64_t place = next_answer(columns, asked, 0);
    if (place != NO_COLUMN && next_answer(columns, asked, place + 1) != NO_COLUMN)
        fail("%s: several columns may be the %s; choose with %s among %s", file, role_names[which],
             options[which], listed(columns, &asked));
    if (place == NO_COLUMN)
        place = request ? place_of(request) : columns.names ? NO_COLUMN : (int64_t)which;
    if (place != NO_COLUMN && place < columns.count)
        return place;
    if (!optional)
        refuse_missing(file, columns, asked);
    return NO_COLUMN;
}

void choose_columns(const char *file, column_names columns, const catalogue_columns *wanted,
                    int64_t places[ROLES]) {
    const char *const requests[ROLES] = {wanted->ra, wanted->dec, wanted->weights, wanted->patches};
    for (role which = RA; which < ROLES; which++)
        places[which] = which > DEC && !requests[which]
                            ? NO_COLUMN
                            : choose(file, columns, which, requests[which],
                                     which == WEIGHT && wanted->weights_optional);
    if (places[RA] == places[DEC])
        fail("%s: column %" PRId64 " cannot be both coordinates; see --ra and --dec", file,
             places[RA] + 1);
}

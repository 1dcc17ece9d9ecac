#include "formats/pattern.h"

#include <errno.h>
#include <regex.h>

#include "failure.h"

enum { KEPT = 64 };

/* Compiling takes far longer than matching, and a file may call for a pattern at every cell. */
static const regex_t *compiled(const char *pattern) {
    static const char *patterns[KEPT];
    static regex_t regexes[KEPT];
    int place = 0;
    while (place < KEPT - 1 && patterns[place] && patterns[place] != pattern)
        place++;
    if (patterns[place] != pattern) {
        if (patterns[place])
            regfree(&regexes[place]);
        if (regcomp(&regexes[place], pattern, REG_EXTENDED | REG_ICASE))
            fail("out of memory");
        patterns[place] = pattern;
    }
    return &regexes[place];
}

/* glibc reports a lack of memory as no match. */
static bool search(const char *text, const char *pattern, size_t count, regmatch_t *groups) {
    const regex_t *regex = compiled(pattern);
    errno = 0;
    const bool found = !regexec(regex, text, count, groups, 0);
    if (errno == ENOMEM)
        fail("out of memory");
    return found;
}

const char *find_group(const char *text, const char *pattern) {
    regmatch_t groups[2];
    return search(text, pattern, 2, groups) ? text + groups[1].rm_so : NULL;
}

bool matches(const char *text, const char *pattern) {
    return search(text, pattern, 0, NULL);
}

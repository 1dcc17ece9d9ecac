#include "formats/pattern.h"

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

const char *find_group(const char *text, const char *pattern) {
    regmatch_t groups[2];
    return regexec(compiled(pattern), text, 2, groups, 0) ? NULL : text + groups[1].rm_so;
}

bool matches(const char *text, const char *pattern) {
    return !regexec(compiled(pattern), text, 0, NULL, 0);
}

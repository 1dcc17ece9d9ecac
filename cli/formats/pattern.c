#include "formats/pattern.h"

#include <regex.h>

#include "failure.h"

static bool search(const char *text, const char *pattern, size_t count, regmatch_t groups[count]) {
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_ICASE))
        fail("out of memory");
    const bool found = regexec(&regex, text, count, groups, 0) == 0;
    regfree(&regex);
    return found;
}

const char *find_group(const char *text, const char *pattern) {
    regmatch_t groups[2];
    return search(text, pattern, 2, groups) ? text + groups[1].rm_so : NULL;
}

bool matches(const char *text, const char *pattern) {
    return search(text, pattern, 1, &(regmatch_t){0});
}

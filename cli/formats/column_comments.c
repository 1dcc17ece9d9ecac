#include "formats/column_comments.h"

#include <stdio.h>
#include <string.h>

#include "failure.h"
#include "formats/pattern.h"

/* The value after a key such as "name: ", in either style of YAML, or an empty one. */
static excerpt yaml_value(const char *line, const char *pattern) {
    const char *start = find_group(line, pattern);
    if (!start)
        return (excerpt){""};
    const bool quoted = *start == '\'' || *start == '"';
    excerpt value = excerpt_of(start + quoted);
    value.text[strcspn(value.text, quoted ? "'\"" : ",}")] = '\0';
    return value;
}

excerpt ecsv_unit(text_head head, const char *name) {
    excerpt unit = {""};
    if (!head.count || !matches(head.lines[0].text, "^# *%ECSV"))
        return unit;
    bool within = false;
    for (int64_t i = 0; i < head.count && head.lines[i].comment && !*unit.text; i++) {
        const char *line = head.lines[i].text;
        if (matches(line, "^# (meta|schema):"))
            break;
        const excerpt named = yaml_value(line, "^#[-{ ]+name: *(.)");
        if (*named.text)
            within = !strcmp(named.text, excerpt_of(name).text);
        if (within)
            unit = yaml_value(line, "[{,#] *unit: *(.)");
    }
    return unit;
}

static char *name_with_unit(const char *text) {
    const int length = (int)strcspn(text, " \t");
    const char *unit = find_group(text + length, "([[(][^][() ]+[])])[ \t]*$");
    char *name;
    if (asprintf(&name, "%.*s%s", length, text, unit ? unit : "") < 0)
        fail("out of memory");
    return name;
}

column_names numbered_names(text_head head, int64_t count) {
    column_names columns = {count, resize(NULL, (size_t)count, sizeof(char *))};
    for (int64_t i = 0; i < count; i++)
        columns.names[i] = copy_text("");
    for (int64_t i = 0; i < head.count; i++) {
        const char *line = head.lines[i].text;
        const char *name = find_group(line, "^#[ \t]*[columns]*[ \t]*[0-9]+[-:.)= \t]+([a-z_])");
        const int64_t place = name ? strtoll(strpbrk(line, "0123456789"), NULL, 10) - 1 : NO_COLUMN;
        if (place >= 0 && place < count && !*columns.names[place]) {
            free(columns.names[place]);
            columns.names[place] = name_with_unit(name);
        }
    }
    return columns;
}

void free_names(column_names columns) {
    for (int64_t i = 0; i < columns.count; i++)
        free(columns.names[i]);
    free((void *)columns.names);
}

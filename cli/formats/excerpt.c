#include "formats/excerpt.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

excerpt excerpt_of(const char *text) {
    excerpt made;
    size_t length = strnlen(text, sizeof made.text - sizeof "...");
    while (length && (text[length] & 0xC0) == 0x80)
        length--;
    snprintf(made.text, sizeof made.text, "%.*s%s", (int)length, text, text[length] ? "..." : "");
    for (char *c = made.text; *c; c++)
        if (iscntrl((unsigned char)*c) && *c != '\t')
            *c = '?';
    return made;
}

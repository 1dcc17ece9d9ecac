#include "formats/input.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "failure.h"
#include "truewarp.h"

enum { BLOCK = 1 << 17 };

input input_open(const char *path) {
    bool piped = strcmp(path, "-") == 0;
    input in = {
        .name = piped ? "standard input" : path, .longest = TW_MAX_LENGTH, .capacity = BLOCK};
    in.source = bytes_open(piped ? NULL : path, in.name);
    in.buffer = resize(NULL, in.capacity + INPUT_SLACK, 1);
    return in;
}

void input_close(input *in) {
    bytes_close(in->source);
    free(in->buffer);
}

void input_fail(const input *in, const char *format, ...) {
    char cause[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fail("%s, line %" PRId64 ": %s", in->name, in->number, cause);
}

_Noreturn static void out_of_memory(const input *in, size_t held) {
    input_fail(
        in, "out of memory after %zu MB; a line or a sequence must fit in memory, and in %d bytes",
        held / 1000000, TW_MAX_LENGTH);
}

void input_make_room(const input *in, buffer *to, size_t bytes) {
    if (!buffer_grow(to, bytes))
        out_of_memory(in, to->size + in->length);
}

static void grow(input *in) {
    in->capacity = MIN(in->end + in->end / 2, TW_MAX_LENGTH) + BLOCK;
    char *grown = realloc(in->buffer, in->capacity + INPUT_SLACK);
    if (!grown) {
        in->number++;
        out_of_memory(in, in->end);
    }
    in->buffer = grown;
}

/* Turns CRLF and CR into LF, and returns the new size. */
static size_t unify_line_ends(input *in, char *block, size_t size) {
    if (!in->after_cr && !memchr(block, '\r', size))
        return size;
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        char c = block[i];
        if (c != '\n' || !in->after_cr)
            block[kept++] = (char)(c == '\r' ? '\n' : c);
        in->after_cr = c == '\r';
    }
    return kept;
}

static void refill(input *in) {
    if (in->start) {
        memmove(in->buffer, in->buffer + in->start, in->end - in->start);
        in->end -= in->start;
        in->start = 0;
    }
    if (in->end + BLOCK > in->capacity)
        grow(in);
    size_t size = bytes_read(in->source, in->buffer + in->end, BLOCK);
    if (memchr(in->buffer + in->end, '\0', size))
        fail("%s: has NUL bytes, so it is not UTF-8 text (is it UTF-16, binary, or compressed "
             "other than by gzip?)",
             in->name);
    in->exhausted = size == 0;
    in->end += unify_line_ends(in, in->buffer + in->end, size);
}

bool input_next(input *in) {
    char *newline;
    size_t searched = 0;
    while (!(newline =
                 memchr(in->buffer + in->start + searched, '\n', in->end - in->start - searched))) {
        searched = in->end - in->start;
        if (in->exhausted || searched > in->longest)
            break;
        refill(in);
    }
    if (!newline && !searched)
        return false;
    in->line = in->buffer + in->start;
    in->length = newline ? (size_t)(newline - in->line) : searched;
    in->start += in->length + (newline != NULL);
    in->number++;
    if (in->length > in->longest)
        input_fail(in, "longer than the limit of %zu bytes", in->longest);
    in->line[in->length] = '\0'; /* the last refill left room */
    /* Files that were joined have a byte-order mark at the start of each. */
    if (in->length >= 3 && memcmp(in->line, "\xEF\xBB\xBF", 3) == 0) {
        in->line += 3;
        in->length -= 3;
    }
    return true;
}

size_t input_indent(const input *in) {
    size_t indent = 0;
    while (indent < in->length && is_space(in->line[indent]))
        indent++;
    return indent;
}

bool input_blank(const input *in) {
    return input_indent(in) == in->length;
}

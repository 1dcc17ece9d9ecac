#include "formats/input.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "failure.h"
#include "truewarp.h"

enum { BLOCK = 1 << 17 };

input input_open(const char *path) {
    bool piped = strcmp(path, "-") == 0;
    input in = {.name = piped ? "standard input" : path,
                .file = piped ? gzdopen(STDIN_FILENO, "rb") : gzopen(path, "rb"),
                .capacity = BLOCK};
    if (!in.file)
        fail("%s: cannot open: %s", in.name, strerror(errno));
    gzbuffer(in.file, BLOCK / 2);
    in.buffer = resize(NULL, in.capacity, 1);
    return in;
}

void input_close(input *in) {
    gzclose(in->file);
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

static size_t read_block(input *in, char *block) {
    int count = gzread(in->file, block, BLOCK);
    int code;
    gzerror(in->file, &code);
    if (code == Z_ERRNO)
        fail("%s: cannot read: %s", in->name, strerror(errno));
    if (code == Z_BUF_ERROR)
        fail("%s: the gzip data is truncated", in->name);
    if (code != Z_OK)
        fail("%s: %s", in->name,
             code == Z_MEM_ERROR ? "out of memory" : "the gzip data is damaged");
    if (memchr(block, '\0', (size_t)count))
        fail("%s: has NUL bytes, so it is not UTF-8 text, plain or gzipped (is it UTF-16, or "
             "binary?)",
             in->name);
    return (size_t)count;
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
    if (in->end + BLOCK > in->capacity) {
        in->capacity = in->end + in->end / 2 + BLOCK;
        in->buffer = resize(in->buffer, in->capacity, 1);
    }
    size_t size = read_block(in, in->buffer + in->end);
    in->exhausted = size == 0;
    in->end += unify_line_ends(in, in->buffer + in->end, size);
}

bool input_next(input *in) {
    char *newline;
    size_t searched = 0;
    while (!(newline =
                 memchr(in->buffer + in->start + searched, '\n', in->end - in->start - searched))) {
        searched = in->end - in->start;
        if (in->exhausted || searched > TW_MAX_LENGTH)
            break;
        refill(in);
    }
    if (!newline && !searched)
        return false;
    in->line = in->buffer + in->start;
    in->length = newline ? (size_t)(newline - in->line) : searched;
    in->start += in->length + (newline != NULL);
    in->number++;
    if (in->length > TW_MAX_LENGTH)
        input_fail(in, "longer than the limit of %d bytes", TW_MAX_LENGTH);
    /* Files that were joined have a byte-order mark at the start of each. */
    if (in->length >= 3 && memcmp(in->line, "\xEF\xBB\xBF", 3) == 0) {
        in->line += 3;
        in->length -= 3;
    }
    return true;
}

bool input_blank(const input *in) {
    for (size_t i = 0; i < in->length; i++)
        if (in->line[i] != ' ' && in->line[i] != '\t')
            return false;
    return true;
}

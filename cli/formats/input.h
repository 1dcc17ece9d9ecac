/* A text file as lines: plain or gzipped, or standard input; with LF, CRLF or CR line ends. */
#ifndef CLI_FORMATS_INPUT_H
#define CLI_FORMATS_INPUT_H

#include <stdbool.h>
#include <stdint.h>

#include "formats/buffer.h"
#include "formats/bytes.h"

/* So many bytes from the end of a line may be read, whatever they hold. */
enum { INPUT_SLACK = 8 };

typedef struct {
    const char *name; /* for messages */
    char *line;       /* with a NUL for its end; valid until the next one is read */
    size_t length;
    int64_t number; /* of the line, from 1 */
    size_t longest; /* that a line may be; a reader may lower it */

    byte_source *source;
    char *buffer;
    size_t capacity, start, end;
    bool after_cr, exhausted;
} input;

/* All of these fail with a message that names the file. */
input input_open(const char *path);
/* Returns false at the end of the file. */
bool input_next(input *in);
void input_close(input *in);

static inline bool is_space(char c) {
    return c == ' ' || c == '\t';
}

/* How many spaces and tabs the line starts with. */
size_t input_indent(const input *in);
/* Whether it has nothing else. */
bool input_blank(const input *in);

/* Makes room in `to` for what the line holds, or fails with its place. */
void input_make_room(const input *in, buffer *to, size_t bytes);

/* Fails with the file, the line and the cause. */
_Noreturn void input_fail(const input *in, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif

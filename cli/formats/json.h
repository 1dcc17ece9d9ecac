/* JSON files, plain or gzipped. These fail with a message that names the file. Running
 * out of memory anywhere in jansson fails too, so values can be built without checks. */
#ifndef CLI_FORMATS_JSON_H
#define CLI_FORMATS_JSON_H

#include <jansson.h>

/* `path` is "-" for standard input. `name` is for messages. */
json_t *read_json(const char *path, const char *name);

/* For a file that people write. It may have a byte-order mark, and Python's Infinity, -Infinity and
 * NaN, which become strings. Every number is a real. */
json_t *read_written_json(const char *path);

/* Reals read back as the same bits. */
void write_json(const char *path, const json_t *root);

#endif

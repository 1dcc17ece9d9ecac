#include "formats/json.h"

#include <string.h>

#include "failure.h"
#include "formats/bytes.h"
#include "formats/output.h"

static size_t read_block(void *block, size_t size, void *source) {
    return bytes_read(source, block, (unsigned)size);
}

json_t *read_json(const char *path, const char *name) {
    byte_source *source = bytes_open(strcmp(path, "-") ? path : NULL, name);
    json_error_t error;
    json_t *root = json_load_callback(read_block, source, JSON_REJECT_DUPLICATES, &error);
    if (!root)
        fail("%s, line %d: is damaged, or is not JSON: %s", name, error.line, error.text);
    bytes_close(source);
    return root;
}

void write_json(const char *path, const json_t *root) {
    FILE *file = output_open(path);
    json_dumpf(root, file, JSON_COMPACT); /* closing reports any error */
    fputc('\n', file);
    output_close(file, path);
}

static void *allocate(size_t bytes) {
    return resize(NULL, bytes, 1);
}

__attribute__((constructor)) static void set_allocator(void) {
    json_set_alloc_funcs(allocate, free);
}

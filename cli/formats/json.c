#include "formats/json.h"

#include <string.h>
#include <sys/param.h>

#include "failure.h"
#include "formats/buffer.h"
#include "formats/input.h"
#include "formats/output.h"

static size_t read_block(void *block, size_t size, void *source) {
    return bytes_read(source, block, (unsigned)size);
}

_Noreturn static void refuse(const char *name, const json_error_t *error, const char *verdict) {
    if (json_error_code(error) == json_error_stack_overflow)
        fail("%s, line %d: is nested to a depth over the limit of %d", name, error->line,
             JSON_PARSER_MAX_DEPTH);
    fail("%s, line %d: %s: %s", name, error->line, verdict, error->text);
}

json_t *read_json(const char *path, const char *name) {
    byte_source *source = bytes_open(strcmp(path, "-") ? path : NULL, name);
    json_error_t error;
    json_t *root = json_load_callback(read_block, source, JSON_REJECT_DUPLICATES, &error);
    if (!root)
        refuse(name, &error, "is damaged, or is not JSON");
    bytes_close(source);
    return root;
}

typedef struct {
    input in;
    buffer line; /* as strict JSON */
    size_t taken;
} written_file;

/* The length of the word for a number that is not finite, or 0 if the text starts with none. */
static size_t non_finite_word(const char *text) {
    const size_t sign = *text == '-';
    return !strncmp(text + sign, "Infinity", 8) ? sign + 8 : !strncmp(text, "NaN", 3) ? 3 : 0;
}

/* With its quotes, as far as the line goes. */
static size_t string_length(const char *text) {
    size_t length = 1;
    while (text[length] && text[length] != '"')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] != '\0');
}

static void quote_non_finite(const char *text, buffer *line) {
    while (*text) {
        const size_t word = non_finite_word(text);
        const size_t length = word           ? word
                              : *text == '"' ? string_length(text)
                                             : 1 + strcspn(text + 1, "\"-IN");
        buffer_append(line, "\"", word > 0);
        buffer_append(line, text, length);
        buffer_append(line, "\"", word > 0);
        text += length;
    }
    buffer_append(line, "\n", 1);
}

static size_t read_written_block(void *block, size_t size, void *source) {
    written_file *file = source;
    if (file->taken == file->line.size) {
        if (!input_next(&file->in))
            return 0;
        file->taken = file->line.size = 0;
        quote_non_finite(file->in.line, &file->line);
    }
    size = MIN(size, file->line.size - file->taken);
    memcpy(block, file->line.data + file->taken, size);
    file->taken += size;
    return size;
}

json_t *read_written_json(const char *path) {
    written_file file = {.in = input_open(path)};
    json_error_t error;
    json_t *root = json_load_callback(read_written_block, &file,
                                      JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
    if (!root)
        refuse(file.in.name, &error, "is not JSON");
    free(file.line.data);
    input_close(&file.in);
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

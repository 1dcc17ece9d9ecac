#include "viterbi/held_text.h"

#include "failure.h"
#include "team/team.h"

typedef struct {
    int64_t share;
    size_t size;
} block_label;

static ssize_t add_block(void *cookie, const char *bytes, size_t size) {
    held_text *text = cookie;
    if (text->share < 0) /* the exit that follows a failure flushes again */
        return 0;
    const block_label label = {text->share, size};
    text->share = -1;
    spool_add_block(&text->blocks, &label, sizeof label);
    spool_add_block(&text->blocks, bytes, size);
    text->share = label.share;
    return (ssize_t)size;
}

held_text *hold_text(void) {
    held_text *text = resize(NULL, 1, sizeof *text);
    *text =
        (held_text){.file = fopencookie(text, "w", (cookie_io_functions_t){.write = add_block})};
    if (!text->file)
        fail("out of memory");
    setvbuf(text->file, text->pending, _IOFBF, sizeof text->pending);
    return text;
}

FILE *hold_for_share(held_text *text, int64_t share) {
    fflush(text->file);
    text->share = share;
    return text->file;
}

static block_label next_label(held_text *text) {
    block_label label = {INT64_MAX, 0};
    spool_take(&text->blocks, &label, sizeof label);
    return label;
}

static void write_block(void *to, const void *bytes, size_t size) {
    fwrite(bytes, 1, size, to);
}

void release_text(held_text *text, FILE *to) {
    fclose(text->file);
    buffer block = {0};
    block_label own = next_label(text);
    for (int64_t due; (due = -team_largest(-own.share)) < INT64_MAX;) {
        const size_t size = due == own.share ? own.size : 0;
        spool_take(&text->blocks, buffer_reserve(&block, size), size);
        team_gather(block.data, size, write_block, to);
        if (size)
            own = next_label(text);
    }
    free(block.data);
    spool_free(&text->blocks);
    free(text);
}

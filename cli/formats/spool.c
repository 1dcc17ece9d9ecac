#include "formats/spool.h"

#include <errno.h>
#include <limits.h>
#include <sys/param.h>
#include <unistd.h>

#include "failure.h"

enum { MOST_IN_MEMORY = 4 << 20 };

static const char *folder(void) {
    const char *named = getenv("TMPDIR");
    return named && *named ? named : P_tmpdir;
}

_Noreturn static void cannot_spool(void) {
    fail("%s: cannot keep a temporary file: %s; TMPDIR names the folder to use", folder(),
         strerror(errno));
}

/* NULL if the folder takes no file. tmpfile would ignore TMPDIR. */
static FILE *open_nameless(void) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/truewarp-XXXXXX", folder());
    const int descriptor = mkstemp(path);
    return descriptor < 0 || unlink(path) ? NULL : fdopen(descriptor, "w");
}

static void file_away(spool *to, const void *data, size_t bytes) {
    if (bytes && (fwrite(data, 1, bytes, to->file) < bytes || fflush(to->file)))
        cannot_spool();
    to->filed += (int64_t)bytes;
}

void spool_add_block(spool *to, const void *data, size_t bytes) {
    const bool fits = to->tail.size + bytes <= MOST_IN_MEMORY;
    if (!fits && !to->in_memory && !to->file)
        to->in_memory = !(to->file = open_nameless());
    if (fits || to->in_memory) {
        buffer_append(&to->tail, data, bytes);
        return;
    }
    file_away(to, to->tail.data, to->tail.size);
    file_away(to, data, bytes);
    to->tail.size = 0;
}

void spool_read_at(const spool *from, int64_t offset, void *data, size_t bytes) {
    char *to = data;
    while (bytes && offset < from->filed) {
        const ssize_t count = pread(fileno(from->file), to, bytes, offset);
        if (count <= 0)
            cannot_spool();
        to += count;
        offset += count;
        bytes -= (size_t)count;
    }
    if (bytes)
        memcpy(to, from->tail.data + (offset - from->filed), bytes);
}

size_t spool_take(spool *from, void *data, size_t bytes) {
    const size_t left = (size_t)(from->filed - from->taken + (int64_t)from->tail.size);
    bytes = MIN(bytes, left);
    spool_read_at(from, from->taken, data, bytes);
    from->taken += (int64_t)bytes;
    if (bytes == left) {
        if (from->file)
            fclose(from->file);
        *from = (spool){from->in_memory, .tail = {from->tail.data, 0, from->tail.capacity}};
    }
    return bytes;
}

void spool_pour(spool *from, FILE *to) {
    char block[1 << 16];
    for (size_t bytes; (bytes = spool_take(from, block, sizeof block));)
        fwrite(block, 1, bytes, to);
}

void spool_free(spool *all) {
    if (all->file)
        fclose(all->file);
    free(all->tail.data);
    *all = (spool){.in_memory = all->in_memory};
}

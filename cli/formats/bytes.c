/* zlib's gzread would do, except that it drops in silence whatever follows a gzip member and is not
 * another one: text appended to a .gz file, or a later member with a damaged header. */
#include "formats/bytes.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <zlib.h>

#include "failure.h"

struct byte_source {
    const char *name;
    FILE *file;
    bool gzipped, within_member;
    z_stream stream; /* next_in and avail_in also serve a plain file */
    gz_header header;
    unsigned char extra[2]; /* the start of the header's extra field */
    bool awaits_bgzf_end;
    char ahead[8]; /* looked at, but not yet taken */
    size_t ahead_count;
    unsigned char raw[1 << 16];
};

static size_t read_raw(const byte_source *source, void *block, size_t size) {
    const size_t count = fread(block, 1, size, source->file);
    if (ferror(source->file))
        fail("%s: cannot read: %s", source->name, strerror(errno));
    return count;
}

/* Returns false at the end of the file. */
static bool have_raw(byte_source *source) {
    if (!source->stream.avail_in) {
        source->stream.next_in = source->raw;
        source->stream.avail_in = (uInt)read_raw(source, source->raw, sizeof source->raw);
    }
    return source->stream.avail_in;
}

static void begin_member(byte_source *source) {
    inflateReset(&source->stream);
    memset(source->extra, 0, sizeof source->extra);
    source->header = (gz_header){.extra = source->extra, .extra_max = sizeof source->extra};
    inflateGetHeader(&source->stream, &source->header);
}

/* bgzip writes many members, and last an empty one, so that a cut between two can be seen. */
static void end_member(byte_source *source) {
    source->awaits_bgzf_end = !memcmp(source->extra, "BC", 2) && source->stream.total_out;
    begin_member(source);
}

byte_source *bytes_open(const char *path, const char *name) {
    FILE *file = path ? fopen(path, "rb") : stdin;
    if (!file)
        fail("%s: cannot open: %s", name, strerror(errno));
    byte_source *source = resize(NULL, 1, sizeof *source);
    *source = (byte_source){.name = name, .file = file};
    if (inflateInit2(&source->stream, MAX_WBITS + 16) != Z_OK)
        fail("out of memory");
    begin_member(source);
    source->gzipped = have_raw(source) && source->raw[0] == 0x1F && source->raw[1] == 0x8B;
    return source;
}

void bytes_close(byte_source *source) {
    inflateEnd(&source->stream);
    fclose(source->file);
    free(source);
}

static size_t unpack(byte_source *source, char *block, unsigned size) {
    z_stream *stream = &source->stream;
    stream->next_out = (Bytef *)block;
    stream->avail_out = size;
    while (stream->avail_out && have_raw(source)) {
        if (!source->within_member && *stream->next_in == 0) { /* padding, as from a tape */
            stream->next_in++;
            stream->avail_in--;
            continue;
        }
        int status = inflate(stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            fail("%s: the gzip data is damaged, or followed by other data (%s)", source->name,
                 stream->msg ? stream->msg : zError(status));
        source->within_member = status == Z_OK;
        if (status == Z_STREAM_END)
            end_member(source);
    }
    if (stream->avail_out && source->within_member)
        fail("%s: the gzip data is truncated", source->name);
    if (stream->avail_out && source->awaits_bgzf_end)
        fail("%s: the gzip data is truncated: it lacks the block with which bgzip ends a file",
             source->name);
    return size - stream->avail_out;
}

static size_t read_more(byte_source *source, char *block, unsigned size) {
    if (source->gzipped)
        return unpack(source, block, size);
    z_stream *stream = &source->stream;
    if (!stream->avail_in)
        return read_raw(source, block, size);
    uInt count = MIN(stream->avail_in, size);
    memcpy(block, stream->next_in, count);
    stream->next_in += count;
    stream->avail_in -= count;
    return count;
}

size_t bytes_read(byte_source *source, char *block, unsigned size) {
    if (!source->ahead_count)
        return read_more(source, block, size);
    size_t count = MIN(size, source->ahead_count);
    memcpy(block, source->ahead, count);
    source->ahead_count -= count;
    memmove(source->ahead, source->ahead + count, source->ahead_count);
    return count;
}

size_t bytes_fill(byte_source *source, char *block, size_t size) {
    size_t filled = 0;
    for (size_t count = 1; count && filled < size; filled += count)
        count = bytes_read(source, block + filled, (unsigned)MIN(size - filled, INT_MAX));
    return filled;
}

int64_t bytes_size_in_place(const byte_source *source) {
    struct stat facts;
    if (source->gzipped || source->file == stdin || fstat(fileno(source->file), &facts))
        return -1;
    return S_ISREG(facts.st_mode) && facts.st_nlink ? facts.st_size : -1;
}

double bytes_share_read(const byte_source *source) {
    struct stat facts;
    if (fstat(fileno(source->file), &facts) || !S_ISREG(facts.st_mode) || !facts.st_size)
        return 0;
    return (double)(ftello(source->file) - source->stream.avail_in) / (double)facts.st_size;
}

bool bytes_start_with(byte_source *source, const char *magic) {
    if (!source->ahead_count)
        source->ahead_count = bytes_fill(source, source->ahead, sizeof source->ahead);
    return source->ahead_count >= strlen(magic) && !memcmp(source->ahead, magic, strlen(magic));
}

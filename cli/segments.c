#include "segments.h"

#include <inttypes.h>

#include "failure.h"

segment_file open_segments(const char *path, const array_options *options) {
    segment_file segments = {.latest = -1};
    const numbers_options reading = {true, TW_INT64,
                                     .decimal_comma = options->reading.decimal_comma};
    if (path)
        segments.file = numbers_open(path, &reading);
    return segments;
}

/* Returns NULL after the last. */
static const int64_t *coming_offset(segment_file *segments) {
    while (segments->next == segments->file.part.count) {
        if (!numbers_next(&segments->file))
            return NULL;
        segments->next = 0;
    }
    return (const int64_t *)segments->file.part.values + segments->next;
}

_Noreturn static void refuse_ends(const segment_file *segments, number_file *operand) {
    fail("%s: the offsets must start with 0 and end with %" PRId64 ", the count of %s",
         segments->file.part.source, numbers_total(operand), operand->part.source);
}

/* As far as they are in sight, so that a mistake seldom waits for the end of the numbers. */
static void check_ends(segment_file *segments, number_file *operand) {
    const int64_t *coming = coming_offset(segments);
    const numbers *part = &segments->file.part;
    if (!coming || (segments->latest < 0 && *coming != 0) ||
        (segments->file.last && operand->total >= 0 &&
         ((const int64_t *)part->values)[part->count - 1] != operand->total))
        refuse_ends(segments, operand);
}

static void add_offset(segment_file *segments, int64_t offset) {
    buffer_append(&segments->offsets, &offset, sizeof offset);
}

/* Empty segments change no result and could be any number, so they are left out. The one exception
 * tells that a segment begins where a later part does. */
tw_segments next_segments(segment_file *segments, number_file *operand) {
    if (!segments->file.source)
        return (tw_segments){0};
    check_ends(segments, operand);
    const int64_t end = operand->first + operand->part.count;
    segments->offsets.size = 0;
    add_offset(segments, 0);
    const int64_t *coming;
    for (; (coming = coming_offset(segments)) && (*coming < end || operand->last);
         segments->next++) {
        if (*coming < segments->latest)
            fail("%s, index %" PRId64 ": the offsets fall from %" PRId64 " to %" PRId64,
                 segments->file.part.source, segments->file.first + segments->next,
                 segments->latest, *coming);
        if (*coming > segments->latest && *coming > 0 && *coming < end)
            add_offset(segments, *coming - operand->first);
        segments->latest = *coming;
    }
    if (!coming && segments->latest != end)
        refuse_ends(segments, operand);
    add_offset(segments, operand->part.count);
    return (tw_segments){(const int64_t *)segments->offsets.data,
                         (int64_t)(segments->offsets.size / sizeof(int64_t)) - 1};
}

void close_segments(segment_file *segments) {
    numbers_close(&segments->file);
    free(segments->offsets.data);
}

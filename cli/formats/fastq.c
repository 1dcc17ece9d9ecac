/* A record may be wrapped. Qualities may start with @ or +, so only their count says where they
 * end. */
#include <inttypes.h>
#include <limits.h>
#include <sys/param.h>

#include "formats/sequence.h"

/* Where the caller knows the symbols, the format is in no doubt. */
static const char *hint(const records *all) {
    return all->own_symbols ? "" : FORMAT_HINT;
}

static void next_line_of_record(input *in, const records *all, const char *missing) {
    if (!input_next(in))
        input_fail(in, "FASTQ record %" PRId64 " is truncated: the file ends before %s%s",
                   records_seen(all) + 1, missing, records_seen(all) ? "" : hint(all));
}

static size_t count_qualities(const input *in) {
    unsigned char lowest = UCHAR_MAX; /* far quicker than counting */
    for (size_t i = 0; i < in->length; i++)
        lowest = MIN(lowest, (unsigned char)in->line[i]);
    if (lowest > ' ')
        return in->length;
    size_t count = 0;
    for (size_t i = 0; i < in->length; i++)
        count += (unsigned char)in->line[i] > ' ';
    return count;
}

static void read_record(input *in, records *all) {
    if (line_marker(in) != '@')
        input_fail(in,
                   "FASTQ record %" PRId64 " does not start with @, or the one before it has the "
                   "wrong number of qualities",
                   records_seen(all) + 1);
    append_name(in, all);
    for (;;) {
        next_line_of_record(in, all, "its + line");
        if (line_marker(in) == '+')
            break;
        if (line_marker(in) == '@')
            input_fail(in, "FASTQ record %" PRId64 " has no + line%s", records_seen(all) + 1,
                       hint(all));
        append_sequence(in, all);
    }
    size_t bases = records_open_size(all);
    for (size_t qualities = 0; qualities < bases;) {
        next_line_of_record(in, all, "it has a quality for every base");
        qualities += count_qualities(in);
        if (qualities > bases)
            input_fail(in, "FASTQ record %" PRId64 " has %zu bases and another number of qualities",
                       records_seen(all) + 1, bases);
    }
    records_end(all);
}

bool read_fastq_record(input *in, records *all) {
    read_record(in, all);
    while (input_next(in))
        if (!input_blank(in) && !is_comment(in))
            return true;
    return false;
}

/* A file is read as lines until its first line that is neither blank nor a comment. If that starts
 * with > or @, it is FASTA or FASTQ, and what came before is dropped. */
#include "formats/strings.h"

#include <inttypes.h>

#include "failure.h"
#include "formats/sequence.h"

static strings_format format_by_marker(const input *in) {
    return line_marker(in) == '>'   ? FORMAT_FASTA
           : line_marker(in) == '@' ? FORMAT_FASTQ
                                    : FORMAT_LINES;
}

/* Sequence records below other text may be meant as sequences, or as lines. */
typedef struct {
    strings_format format;
    int64_t header_line; /* 0 if the last lines look like no record */
} lookalike;

static void refuse_lookalike(const input *in, lookalike *seen) {
    bool fits = seen->format == FORMAT_FASTA
                    ? is_sequence(in)
                    : line_marker(in) == '+' && in->number > seen->header_line + 1;
    if (seen->header_line && fits)
        fail("%s, line %" PRId64
             ": this looks like a %s header, but other text comes before it; remove "
             "that text or start it with #" FORMAT_HINT,
             in->name, seen->header_line, seen->format == FORMAT_FASTA ? "FASTA" : "FASTQ");
    if (format_by_marker(in) != FORMAT_LINES)
        *seen = (lookalike){format_by_marker(in), in->number};
    else if (seen->header_line && !is_sequence(in))
        seen->header_line = 0;
}

static void read_sequences(input *in, records *all, strings_format format) {
    if (format_by_marker(in) != format)
        input_fail(in, "a %s file must start with %c", format == FORMAT_FASTA ? "FASTA" : "FASTQ",
                   format == FORMAT_FASTA ? '>' : '@');
    all->sequences = true;
    while ((format == FORMAT_FASTA ? read_fasta_record : read_fastq_record)(in, all))
        continue;
}

records read_strings(const char *path, const strings_options *options) {
    input in = input_open(path);
    records all = records_create(in.name);
    strings_format format = options->format;
    lookalike seen = {0};
    int64_t padded_line = 0; /* the first that ends in a space, which few people can see */
    while (input_next(&in)) {
        bool blank = input_blank(&in);
        bool preamble = blank || is_comment(&in);
        if (format == FORMAT_AUTO && !preamble)
            format = format_by_marker(&in);
        if (format == FORMAT_FASTA || format == FORMAT_FASTQ) {
            if (preamble)
                continue;
            records_free(&all);
            all = records_create(in.name);
            read_sequences(&in, &all, format);
            break;
        }
        if (options->format == FORMAT_AUTO && !blank)
            refuse_lookalike(&in, &seen);
        if (!padded_line && !blank && is_space(in.line[in.length - 1]))
            padded_line = in.number;
        all.lines++;
        if (blank && !options->keep_empty)
            buffer_append(&all.skipped_lines, &in.number, sizeof in.number);
        else if (records_add_text(&all, in.line, in.length))
            all.last_record_line = in.number;
        else
            input_fail(
                &in,
                "not valid UTF-8 (is it in another encoding, or compressed other than by gzip?)");
    }
    input_close(&in);
    if (all.count == 0)
        fail("%s: %s", all.source,
             in.number ? "has only blank lines or comments" : "the file is empty");
    if (padded_line && !all.sequences)
        warn_user("%s, line %" PRId64 ": ends in a space or a tab, which counts as a symbol",
                  all.source, padded_line);
    return all;
}

/* A file is read as lines until its first line that is neither blank nor a comment. If that starts
 * with > or @, it is FASTA or FASTQ, and what came before is dropped. */
#include "formats/strings.h"

#include <inttypes.h>
#include <sys/param.h>

#include "failure.h"
#include "formats/sequence.h"

static strings_format format_by_marker(const input *in) {
    return line_marker(in) == '>'   ? FORMAT_FASTA
           : line_marker(in) == '@' ? FORMAT_FASTQ
                                    : FORMAT_LINES;
}

/* Sequence records below other text may be meant as sequences, or as lines. */
static void refuse_lookalike(strings_file *file) {
    const input *in = &file->in;
    const bool fasta = file->lookalike_format == FORMAT_FASTA;
    if (file->lookalike_line &&
        (fasta ? is_sequence(in) : line_marker(in) == '+' && in->number > file->lookalike_line + 1))
        fail("%s, line %" PRId64
             ": this looks like a %s header, but other text comes before it; remove "
             "that text or start it with #" FORMAT_HINT,
             in->name, file->lookalike_line, fasta ? "FASTA" : "FASTQ");
    if (format_by_marker(in) != FORMAT_LINES) {
        file->lookalike_format = format_by_marker(in);
        file->lookalike_line = in->number;
    } else if (file->lookalike_line && !is_sequence(in)) {
        file->lookalike_line = 0;
    }
}

/* Moves to the next line that is a string, if there is one. */
static bool next_line(strings_file *file) {
    while (input_next(&file->in)) {
        if (file->options.keep_empty || !input_blank(&file->in))
            return true;
        file->skipped_blanks = true;
    }
    return false;
}

static bool read_line(strings_file *file) {
    const input *in = &file->in;
    if (!input_blank(in)) {
        if (file->options.format == FORMAT_AUTO)
            refuse_lookalike(file);
        if (!file->padded_line && is_space(in->line[in->length - 1]))
            file->padded_line = in->number;
    }
    input_make_room(in, &file->batch.symbols, in->length);
    input_make_room(in, &file->batch.names, in->length);
    if (!records_add_text(&file->batch, in->line, in->length))
        input_fail(
            in, "not valid UTF-8 (is it in another encoding, or compressed other than by gzip?)");
    buffer_append(&file->batch.line_numbers, &in->number, sizeof in->number);
    file->last_record_line = in->number;
    return next_line(file);
}

static void finish(strings_file *file) {
    input_close(&file->in);
    if (!records_seen(&file->batch))
        fail("%s: %s", file->batch.source,
             file->in.number ? "has only blank lines or comments" : "the file is empty");
    if (file->padded_line && !file->batch.sequences && !file->options.quiet)
        warn_user("%s, line %" PRId64 ": ends in a space or a tab, which counts as a symbol",
                  file->batch.source, file->padded_line);
}

void strings_read(strings_file *file) {
    file->more = file->format == FORMAT_FASTQ   ? read_fastq_record(&file->in, &file->batch)
                 : file->format == FORMAT_FASTA ? read_fasta_record(&file->in, &file->batch)
                                                : read_line(file);
    if (!file->more)
        finish(file);
}

static void begin_sequences(strings_file *file) {
    const bool fasta = file->format == FORMAT_FASTA;
    if (format_by_marker(&file->in) != file->format)
        input_fail(&file->in, "a %s file must start with %c", fasta ? "FASTA" : "FASTQ",
                   fasta ? '>' : '@');
    records_free(&file->batch);
    file->batch = records_create(file->in.name);
    file->batch.sequences = true;
    file->skipped_blanks = false;
}

strings_file strings_open(const char *path, const strings_options *options) {
    strings_file file = {.in = input_open(path), .options = *options, .format = options->format};
    file.batch = records_create(file.in.name);
    file.more = next_line(&file);
    while (file.more && file.format != FORMAT_LINES &&
           (input_blank(&file.in) || is_comment(&file.in)))
        file.more = file.format == FORMAT_AUTO ? read_line(&file) : next_line(&file);
    if (!file.more) {
        finish(&file);
        return file;
    }
    if (file.format == FORMAT_AUTO)
        file.format = format_by_marker(&file.in);
    if (file.format != FORMAT_LINES)
        begin_sequences(&file);
    strings_read(&file);
    return file;
}

int64_t strings_expected(const strings_file *file) {
    const int64_t seen = records_seen(&file->batch);
    if (!file->more)
        return seen;
    const double share = bytes_share_read(file->in.source);
    return share > 0 ? MAX((int64_t)((double)seen / share), seen + 1) : 0;
}

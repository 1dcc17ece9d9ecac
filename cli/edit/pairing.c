#include "edit/pairing.h"

#include <inttypes.h>
#include <sys/param.h>

#include "failure.h"

static int64_t line_of(const records *batch, int64_t record) {
    const int64_t *lines = (const int64_t *)batch->line_numbers.data;
    return record < records_seen(batch) ? lines[record - batch->first] : INT64_MAX;
}

/* It is where a record and its partner are first on different lines. */
static void find_facing_blank(const strings_file *files, blank_line *facing) {
    const records *queries = &files[0].batch;
    const records *targets = &files[1].batch;
    if (!queries->line_numbers.size || !targets->line_numbers.size)
        return;
    const int64_t end = MAX(records_seen(queries), records_seen(targets));
    for (int64_t record = queries->first; record < end && !facing->line; record++) {
        const int64_t lines[] = {line_of(queries, record), line_of(targets, record)};
        if (lines[0] != lines[1])
            *facing = (blank_line){lines[1] > lines[0], MIN(lines[0], lines[1])};
    }
}

/* Two files of as many lines, blank ones at the end aside, may be columns of one table in which a
 * blank is an empty cell. Skipping blanks that face text would then pair the wrong rows. */
static void refuse_facing_blank(const strings_file *files, blank_line facing) {
    const int64_t rows = MAX(files[0].last_record_line, files[1].last_record_line);
    if (facing.line && files[0].in.number >= rows && files[1].in.number >= rows)
        fail("%s, line %" PRId64 ": blank, but that line of %s is not; use --keep-empty if it "
             "is an empty string, or else remove it",
             files[facing.side].batch.source, facing.line, files[!facing.side].batch.source);
}

static int64_t count_to_end(strings_file *file) {
    while (file->more) {
        records_clear(&file->batch);
        strings_read(file);
    }
    return records_seen(&file->batch);
}

void check_pairing(strings_file *files, blank_line *facing) {
    const bool single = is_single(&files[1]);
    if (!single && !files[0].more && files[1].more && files[0].batch.count == files[1].batch.count)
        strings_read(&files[1]); /* the first without a partner, whose line counts */
    find_facing_blank(files, facing);
    if (files[0].more && (files[1].more || single))
        return;
    const int64_t queries = count_to_end(&files[0]);
    const int64_t targets = count_to_end(&files[1]);
    refuse_facing_blank(files, *facing);
    if (targets != queries && !single)
        fail("%s has %" PRId64 " record%s and %s has %" PRId64
             ": the second file needs as many as the first, or one%s",
             files[0].batch.source, queries, queries == 1 ? "" : "s", files[1].batch.source,
             targets,
             files[0].skipped_blanks || files[1].skipped_blanks
                 ? " (blank lines were skipped; see --keep-empty)"
                 : "");
}

/* FASTA, FASTQ and lines, plain or gzipped. Batches must give the records of the whole file. */
#include <string.h>

#include "formats/strings.h"
#include "harness.h"

static unsigned choices;

static void compare(const records *batch, const records *whole) {
    const tw_strings ours = records_strings(batch);
    const tw_strings theirs = records_strings(whole);
    assert(records_seen(batch) <= whole->count);
    for (int64_t i = 0; i < batch->count; i++) {
        const int64_t place = batch->first + i;
        size_t lengths[2];
        const char *name = records_name(batch, i, &lengths[0]);
        const char *same = records_name(whole, place, &lengths[1]);
        assert(lengths[0] == lengths[1] && (!lengths[0] || !memcmp(name, same, lengths[0])));
        const size_t size = (size_t)records_length(batch, i);
        assert((int64_t)size == records_length(whole, place));
        assert(!size || !memcmp((const char *)ours.symbols + ours.offsets[i],
                                (const char *)theirs.symbols + theirs.offsets[place], size));
    }
}

static records read_strings(const char *path, const strings_options *options) {
    strings_file file = strings_open(path, options);
    while (file.more)
        strings_read(&file);
    return file.batch;
}

static void read_twice(void) {
    const strings_options options = {choices % 4, .keep_empty = choices & 4};
    records whole = read_strings("input", &options);
    forbid_failure();
    strings_file file = strings_open("input", &options);
    for (; file.more; strings_read(&file)) {
        if (file.batch.count > choices / 8 % 3) {
            compare(&file.batch, &whole);
            records_clear(&file.batch);
        }
    }
    compare(&file.batch, &whole);
    assert(records_seen(&file.batch) == whole.count);
    records_free(&file.batch);
    records_fold_case(&whole);
    records_widen(&whole);
    records_fold_wide_case(&whole);
    records_free(&whole);
}

void fuzz(sample input) {
    choices = take_choices(&input);
    as_file("input", input);
    attempt(read_twice);
}

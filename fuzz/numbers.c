/* Numbers as text and .npy. Parts must give the numbers of the whole file. */
#include <string.h>

#include "formats/numbers.h"
#include "harness.h"

static numbers_options options;

static void read_whole(void) {
    number_file whole = numbers_open("input", &options);
    numbers_next(&whole);
    forbid_failure();
    options.whole = false;
    number_file parts = numbers_open("input", &options);
    assert(parts.part.type == whole.part.type);
    const size_t size = facts_of(whole.part.type)->size;
    while (numbers_next(&parts))
        assert(!parts.part.count ||
               !memcmp(parts.part.values, (char *)whole.part.values + (size_t)parts.first * size,
                       (size_t)parts.part.count * size));
    assert(parts.first + parts.part.count == whole.part.count && parts.total == whole.part.count);
    numbers_close(&parts);
    numbers_close(&whole);
}

/* What is refused as a whole must also be refused in parts. */
static void read_faulty_parts(void) {
    number_file parts = numbers_open("input", &options);
    while (numbers_next(&parts))
        continue;
    assert(false);
}

void fuzz(sample input) {
    const unsigned choices = take_choices(&input);
    const unsigned type = choices % 8;
    options = (numbers_options){type < 6, TW_INT32 + type % 6, choices & 8, .whole = true};
    as_file("input", input);
    attempt(read_whole);
    if (options.whole) {
        options.whole = false;
        attempt(read_faulty_parts);
    }
}

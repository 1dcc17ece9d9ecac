/* What the fuzz targets share. A target writes its input to files and calls the command's readers,
 * which may give up through fail(). */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *data;
    size_t size;
} sample;

/* Each target defines this. */
void fuzz(sample input);

/* Takes the first byte, from which a target picks its options. */
unsigned take_choices(sample *input);
/* Takes what comes before a line of "@@@@", or else everything. */
sample take_part(sample *input);

/* Writes a file in the working folder, and returns its name. */
const char *as_file(const char *name, sample content);

/* Runs `read`. If that fails, releases the memory and the files that it had taken. */
void attempt(void read(void));
/* For the rest of an attempt, failing is a fault. */
void forbid_failure(void);

#endif

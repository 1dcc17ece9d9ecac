/* What saved counts and checkpoints share: a JSON file that says what was counted. */
#ifndef CLI_WTHETA_STORED_H
#define CLI_WTHETA_STORED_H

#include <jansson.h>

#include "wtheta/survey.h"

typedef struct {
    const char *name, *option; /* the option writes it */
    int version;
} stored_format;

typedef struct {
    const char *name; /* for messages */
    json_t *root;
} stored_file;

/* The parts of a catalogue's fingerprint. */
typedef enum { POINTS, POSITIONS, WEIGHTS, PATCHES, NO_PART } fingerprint_part;

/* A digest as text, or null for an array that is absent. */
json_t *digest_text(bool present, uint64_t digest);
json_t *list_of_reals(const double *values, int count);

/* An object with the format, the bins, the patches and the fingerprints of the catalogues. */
json_t *describe_job(const stored_format *format, const survey *all,
                     const tw_pair_options *options);

/* Fails for all that shows without the catalogues, such as damage or other bins. */
stored_file read_stored(const stored_format *format, const char *path,
                        const wtheta_arguments *arguments, const bins *edges);
void free_stored(stored_file *saved);

/* Fails, for damage in `part`, unless the file is `sound`. */
void require(const stored_file *saved, bool sound, const char *part);
/* NULL if the group has no such key. */
const json_t *member(const stored_file *saved, const char *group, const char *key);
void check_patches(const stored_file *saved, int count);

/* The first part of a fingerprint that is not as it was saved. */
fingerprint_part difference(const stored_file *saved, const survey *all, role which);
_Noreturn void refuse_catalogue(const stored_file *saved, const survey *all, role which,
                                fingerprint_part part);

#endif

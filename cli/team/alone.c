/* A team of one process. */
#include <stdlib.h>

#include "formats/output.h"
#include "team/team.h"

const bool team_uses_mpi = false;

void team_start(void) {}

int team_finish(int status) {
    return status;
}

int team_rank(void) {
    return 0;
}

int team_size(void) {
    return 1;
}

int team_local_rank(void) {
    return 0;
}

int team_threads(void) {
    return 0;
}

void team_warn(const char *message) {
    fprintf(stderr, "truewarp: warning: %s\n", message);
}

void team_fail(const char *message) {
    fprintf(stderr, "truewarp: %s\n", message);
    exit(EXIT_FAILURE);
}

int64_t team_largest(int64_t value) {
    return value;
}

void team_gather(const void *bytes, size_t size,
                 void (*take)(void *user, const void *bytes, size_t size), void *user) {
    take(user, bytes, size);
}

FILE *team_open(const char *path) {
    return output_open(path);
}

bool team_begin_share(void) {
    return true;
}

void team_end_share(FILE *output) {
    fflush(output);
}

void team_close(FILE *output, const char *path) {
    output_close(output, path);
}

/* Checks of the files that a command names, before any is read. A bad choice of files ends the
 * program with a usage message. */
#ifndef CLI_FORMATS_PATHS_H
#define CLI_FORMATS_PATHS_H

#include <argp.h>

typedef struct {
    const char *option;
    const char *path; /* NULL if it was not given, which for -o means standard output */
} named_path;

/* The first `outputs` files must be writable, and distinct from every other. The rest must be
 * readable. */
void check_files(struct argp_state *state, const named_path *files, int outputs, int count);

/* Among several ranks an input cannot be standard input or a pipe. check_files includes this. */
void check_rereadable(struct argp_state *state, const char *path);

/* A name must not promise a format that the file will not have. `what` says which it has. */
void check_file_ending(struct argp_state *state, const char *path, const char *what);

#endif

#include "formats/paths.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "failure.h"
#include "formats/output.h"
#include "formats/pattern.h"
#include "team/team.h"

static bool is_standard(const char *path) {
    return path && strcmp(path, "-") == 0;
}

void check_rereadable(struct argp_state *state, const char *path) {
    struct stat facts;
    if (path && team_size() > 1 &&
        (is_standard(path) ||
         (!stat(path, &facts) && (S_ISFIFO(facts.st_mode) || S_ISCHR(facts.st_mode)))))
        argp_error(state, "every rank reads the input, so it must be a file, but %s is a stream",
                   is_standard(path) ? "standard input" : path);
}

void check_files(struct argp_state *state, const named_path *files, int outputs, int count) {
    for (int i = 0; i < count; i++)
        if (files[i].path && !*files[i].path)
            argp_error(state, "the path of %s is empty", files[i].option);
    int piped = 0;
    for (int i = outputs; i < count; i++) {
        check_rereadable(state, files[i].path);
        piped += is_standard(files[i].path);
    }
    if (piped > 1)
        argp_error(state, "only one file can be standard input");
    for (int i = 0; i < outputs; i++) {
        if (is_standard(files[i].path))
            argp_error(state, "%s takes a file, not standard output", files[i].option);
        for (int j = i + 1; j < count; j++)
            if (files[j].path && output_replaces(files[i].path, files[j].path))
                argp_error(state, "%s and %s are the same file, %s",
                           files[i].path ? files[i].option : "standard output", files[j].option,
                           files[j].path);
    }
    for (int i = 0; i < outputs; i++)
        output_check(files[i].path);
    for (int i = outputs; i < count; i++)
        if (files[i].path && !is_standard(files[i].path) && access(files[i].path, R_OK))
            fail("%s: cannot open: %s", files[i].path, strerror(errno));
}

void check_file_ending(struct argp_state *state, const char *path, const char *what) {
    if (path && matches(path, "\\.(png|pdf|jpe?g|e?ps|np[yz]|fits?|h5|hdf5|parquet)(\\.gz)?$"))
        argp_error(state, "%s, so the file cannot be named %s", what, path);
}

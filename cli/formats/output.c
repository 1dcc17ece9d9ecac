/* Results are written to a draft beside the file, which then takes the file's name. */
#include "formats/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "failure.h"
#include "formats/pattern.h"

static char target[PATH_MAX];
static char draft[PATH_MAX + 32]; /* empty if there is none */

_Noreturn static void cannot_write(const char *path) {
    fail("%s: cannot write: %s", path ? path : "standard output", strerror(errno));
}

static void remove_draft(void) {
    if (draft[0])
        unlink(draft);
}

static void end_on_signal(int number) {
    remove_draft();
    signal(number, SIG_DFL);
    raise(number);
}

/* Sets `target` to the file behind any links. Returns false for what can only be written in place:
 * a device, a pipe, an open descriptor, or a link to nothing. */
static bool find_target(const char *path) {
    struct stat status;
    if (lstat(path, &status))
        return snprintf(target, sizeof target, "%s", path) < (int)sizeof target;
    return !strstr(path, "/dev/std") && !strstr(path, "/dev/fd/") && !strstr(path, "/self/fd/") &&
           realpath(path, target) && !stat(target, &status) && S_ISREG(status.st_mode);
}

void output_check(const char *path) {
    struct stat status;
    if (path && !stat(path, &status) && S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        cannot_write(path);
    }
    if (path && ((access(path, W_OK) && errno != ENOENT) ||
                 (find_target(path) && access(dirname(strdupa(target)), W_OK))))
        cannot_write(path);
}

static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool output_replaces(const char *path, const char *other) {
    struct stat first;
    struct stat second;
    const bool piped = strcmp(other, "-") == 0;
    if (!(path ? stat(path, &first) : fstat(STDOUT_FILENO, &first)))
        return S_ISREG(first.st_mode) &&
               !(piped ? fstat(STDIN_FILENO, &second) : stat(other, &second)) &&
               same_file(&first, &second);
    return path && !strcmp(basename(strdupa(path)), basename(strdupa(other))) &&
           !stat(dirname(strdupa(path)), &first) && !stat(dirname(strdupa(other)), &second) &&
           same_file(&first, &second);
}

/* It gets the owner and the permissions of the file that it replaces, where that is allowed. */
static int open_draft(void) {
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (signal(endings[i], end_on_signal) == SIG_IGN)
            signal(endings[i], SIG_IGN);
    atexit(remove_draft);
    snprintf(draft, sizeof draft, "%s/.truewarp-XXXXXX", dirname(strdupa(target)));
    int descriptor = mkstemp(draft);
    if (descriptor < 0)
        return descriptor;
    mode_t withheld = umask(0);
    umask(withheld);
    struct stat old = {.st_mode = DEFFILEMODE & ~withheld};
    if (!stat(target, &old) && fchown(descriptor, old.st_uid, old.st_gid) &&
        fchown(descriptor, (uid_t)-1, old.st_gid))
        old.st_mode &= ~(mode_t)S_IRWXG;
    fchmod(descriptor, old.st_mode & ACCESSPERMS);
    return descriptor;
}

static ssize_t write_gzip(void *packed, const char *bytes, size_t size) {
    return (ssize_t)gzfwrite(bytes, 1, size, packed);
}

static int close_gzip(void *packed) {
    return gzclose(packed) == Z_OK ? 0 : EOF;
}

static FILE *open_gzip(int descriptor) {
    gzFile packed = gzdopen(descriptor, "w");
    const cookie_io_functions_t functions = {.write = write_gzip, .close = close_gzip};
    return packed ? fopencookie(packed, "w", functions) : NULL;
}

FILE *output_open(const char *path) {
    if (!path)
        return stdout;
    output_check(path);
    const int descriptor = find_target(path) ? open_draft() : creat(path, DEFFILEMODE);
    if (descriptor < 0)
        cannot_write(path);
    FILE *output = matches(path, "\\.gz$") ? open_gzip(descriptor) : fdopen(descriptor, "w");
    if (!output)
        cannot_write(path);
    return output;
}

void output_close(FILE *output, const char *path) {
    if (ferror(output) | (path ? fclose(output) : fflush(output)) ||
        (draft[0] && rename(draft, target)))
        cannot_write(path);
    draft[0] = '\0';
}

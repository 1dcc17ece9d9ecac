#include "formats/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "failure.h"
#include "formats/draft.h"
#include "formats/pattern.h"

/* A closed pipe ends the program in silence, as SIGPIPE does where it is not ignored. */
_Noreturn static void cannot_write(const char *path) {
    if (errno == EPIPE)
        exit(128 + SIGPIPE);
    fail("%s: cannot write: %s", path ? path : "standard output", strerror(errno));
}

void output_check(const char *path) {
    struct stat status;
    if (path && !stat(path, &status) && S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        cannot_write(path);
    }
    draft file;
    if (path && ((access(path, W_OK) && errno != ENOENT) ||
                 (draft_aim(&file, path) && access(dirname(file.target), W_OK))))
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

bool output_overwrites(const char *path, const char *input) {
    draft file;
    return !(path && draft_aim(&file, path)) && output_replaces(path, input);
}

typedef struct {
    const char *path;
    int descriptor;
    gzFile packed; /* or NULL */
    bool drafted, broken;
    draft draft;
    char pending[1 << 16];
} sink;

static bool write_all(int descriptor, const char *bytes, size_t size) {
    for (ssize_t count; size; bytes += count, size -= (size_t)count)
        if ((count = TEMP_FAILURE_RETRY(write(descriptor, bytes, size))) < 0)
            return false;
    return true;
}

static ssize_t write_sink(void *cookie, const char *bytes, size_t size) {
    sink *to = cookie;
    if (to->broken) /* the exit that follows a failure flushes again */
        return 0;
    to->broken = to->packed ? gzfwrite(bytes, 1, size, to->packed) < size
                            : !write_all(to->descriptor, bytes, size);
    if (to->broken)
        cannot_write(to->path);
    return (ssize_t)size;
}

static int seek_sink(void *cookie, off64_t *offset, int whence) {
    const sink *to = cookie;
    if (!to->drafted || to->packed)
        return -1;
    *offset = lseek(to->descriptor, *offset, whence);
    return *offset < 0 ? -1 : 0;
}

static int close_sink(void *cookie) {
    sink *to = cookie;
    if ((to->packed && gzclose(to->packed) != Z_OK) ||
        (to->drafted ? !draft_close(&to->draft) : to->path && close(to->descriptor)))
        cannot_write(to->path);
    free(to);
    return 0;
}

static bool open_file(sink *to) {
    output_check(to->path);
    to->drafted = draft_aim(&to->draft, to->path);
    if (to->drafted && !draft_open(&to->draft))
        return false;
    to->descriptor = to->drafted ? to->draft.descriptor : creat(to->path, DEFFILEMODE);
    return to->descriptor >= 0 &&
           (!matches(to->path, "\\.gz$") || (to->packed = gzdopen(dup(to->descriptor), "w")));
}

static FILE *open_sink(const char *path, bool lasting) {
    signal(SIGXFSZ, SIG_IGN); /* so that a file past its limit is an error with a message */
    sink *to = resize(NULL, 1, sizeof *to);
    *to = (sink){.path = path, .descriptor = STDOUT_FILENO, .draft.lasting = lasting};
    if (path && !open_file(to))
        cannot_write(path);
    FILE *output =
        fopencookie(to, "w", (cookie_io_functions_t){NULL, write_sink, seek_sink, close_sink});
    if (!output)
        fail("out of memory");
    setvbuf(output, to->pending, isatty(to->descriptor) ? _IOLBF : _IOFBF, sizeof to->pending);
    return output;
}

FILE *output_open(const char *path) {
    return open_sink(path, false);
}

FILE *output_open_lasting(const char *path) {
    return open_sink(path, true);
}

void output_close(FILE *output, const char *path) {
    if (fclose(output))
        cannot_write(path);
}

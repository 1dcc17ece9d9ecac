/* Where the file system allows, a draft has no name until it is complete, so that nothing is left
 * however the program ends. Elsewhere, as on NFS, it has a hidden one, which only SIGKILL leaves.
 */
#include "formats/draft.h"

#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static draft *named;

static void remove_named(void) {
    for (const draft *file = named; file; file = file->next)
        unlink(file->name);
}

static void end_on_signal(int number) {
    remove_named();
    signal(number, SIG_DFL);
    raise(number);
}

static void watch_for_endings(void) {
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU};
    static bool watching;
    if (watching)
        return;
    watching = true;
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (signal(endings[i], end_on_signal) == SIG_IGN)
            signal(endings[i], SIG_IGN);
    atexit(remove_named);
}

static const char *choose_name(draft *file) {
    unsigned long long token = (unsigned long long)getpid();
    (void)!getrandom(&token, sizeof token, 0);
    snprintf(file->name, sizeof file->name, "%s/.truewarp-%llx", dirname(strdupa(file->target)),
             token);
    watch_for_endings();
    file->next = named;
    named = file;
    return file->name;
}

static bool set_target(draft *file, const char *folder, const char *path) {
    const bool relative = folder && *path != '/';
    return snprintf(file->target, sizeof file->target, "%s%s%s", relative ? folder : "",
                    relative ? "/" : "", path) < (int)sizeof file->target;
}

static bool follow_link(draft *file) {
    char link[PATH_MAX] = "";
    return readlink(file->target, link, sizeof link - 1) > 0 &&
           set_target(file, dirname(strdupa(file->target)), link);
}

bool draft_aim(draft *file, const char *path) {
    enum { MOST_LINKS = 40 };
    struct stat status;
    bool found = (stat(path, &status) || S_ISREG(status.st_mode)) && set_target(file, NULL, path);
    for (int links = 0; found && links < MOST_LINKS; links++) {
        if (strstr(file->target, "/dev/fd/") || strstr(file->target, "/self/fd/"))
            return false;
        if (lstat(file->target, &status) || S_ISREG(status.st_mode))
            return true;
        found = follow_link(file);
    }
    return false;
}

/* It gets the owner and the permissions of the file that it replaces, where that is allowed. */
static void take_over_rights(int descriptor, struct stat old) {
    if (fchown(descriptor, old.st_uid, old.st_gid) && fchown(descriptor, (uid_t)-1, old.st_gid))
        old.st_mode &= ~(mode_t)S_IRWXG;
    fchmod(descriptor, old.st_mode & ACCESSPERMS);
}

bool draft_open(draft *file) {
    struct stat old;
    const bool replaces = !stat(file->target, &old);
    const mode_t mode = replaces ? S_IRUSR | S_IWUSR : DEFFILEMODE;
    file->name[0] = '\0';
    file->descriptor = access("/proc/self/fd", X_OK) /* through which it is to get its name */
                           ? -1
                           : open(dirname(strdupa(file->target)), O_TMPFILE | O_WRONLY, mode);
    if (file->descriptor < 0)
        file->descriptor = open(choose_name(file), O_CREAT | O_EXCL | O_WRONLY, mode);
    if (file->descriptor >= 0 && replaces)
        take_over_rights(file->descriptor, old);
    return file->descriptor >= 0;
}

bool draft_close(draft *file) {
    if (file->lasting && fsync(file->descriptor))
        return false;
    char open_file[32];
    snprintf(open_file, sizeof open_file, "/proc/self/fd/%d", file->descriptor);
    if (!file->name[0] &&
        linkat(AT_FDCWD, open_file, AT_FDCWD, choose_name(file), AT_SYMLINK_FOLLOW))
        return false;
    if (close(file->descriptor) || rename(file->name, file->target))
        return false;
    draft **place = &named;
    while (*place != file)
        place = &(*place)->next;
    *place = file->next;
    return true;
}

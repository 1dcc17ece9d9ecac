/* Finding and saving profiles. A file is named DEVICE.BUILD.profile. */
#include "tune/profile.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/text.h"
#include "tune/constants.h"
#include "tune/planner.h"

enum { MOST_BYTES = 1 << 20 };
static const char ending[] = ".profile";

static uint32_t hash_text(uint32_t hash, const char *text) {
    for (; *text; text++)
        hash = (hash ^ (uint8_t)*text) * 16777619U;
    return hash;
}

static void name_build(tw_tuning *tuning, const char *gpu_architectures) {
    uint32_t hash = hash_text(hash_text(2166136261U, __VERSION__), gpu_architectures);
    for (const tw_operation *const *operation = tuning->operations; *operation; operation++)
        hash = hash_text(hash + (uint32_t)(*operation)->revision, (*operation)->name);
    snprintf(tuning->build, sizeof tuning->build, TW_VERSION "-%08x", hash);
}

/* The device's part of a file's name, with the dot: letters and digits, with dashes between. */
static void name_stem(const char *device, char stem[TW_NAME_SIZE + 1]) {
    char *end = stem;
    for (; *device; device++) {
        const char lower = (char)(*device | 0x20);
        if ((lower >= 'a' && lower <= 'z') || (*device >= '0' && *device <= '9'))
            *end++ = lower;
        else if (end > stem && end[-1] != '-')
            *end++ = '-';
    }
    memcpy(end, ".", 2);
}

static void name_file(const tw_tuning *tuning, const char *device, char path[TW_PATH_SIZE]) {
    char stem[TW_NAME_SIZE + 1];
    name_stem(device, stem);
    path[0] = '\0';
    tw_append(path, TW_PATH_SIZE, "%s/%s%s%s", tuning->folder, stem, tuning->build, ending);
}

/* This build's file, or else the device's latest from any other. */
static bool find_file(const tw_tuning *tuning, const char *device, char path[TW_PATH_SIZE]) {
    struct stat status;
    name_file(tuning, device, path);
    if (stat(path, &status) == 0)
        return true;
    DIR *folder = opendir(tuning->folder);
    if (!folder)
        return false;
    char stem[TW_NAME_SIZE + 1];
    name_stem(device, stem);
    time_t latest = -1;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *dot = strrchr(entry->d_name, '.');
        if (strncmp(entry->d_name, stem, strlen(stem)) == 0 && dot && strcmp(dot, ending) == 0 &&
            fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 && status.st_mtime > latest) {
            latest = status.st_mtime;
            path[0] = '\0';
            tw_append(path, TW_PATH_SIZE, "%s/%s", tuning->folder, entry->d_name);
        }
    }
    closedir(folder);
    return latest >= 0;
}

/* Opening a pipe must not wait for a writer. */
static FILE *open_small_file(const char *path, const char **problem) {
    struct stat status;
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        *problem = strerror(errno);
        return NULL;
    }
    *problem = "it is no small, plain file";
    const bool plain =
        fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= MOST_BYTES;
    FILE *file = plain ? fdopen(descriptor, "r") : NULL;
    if (!file)
        close(descriptor);
    return file;
}

static void load(tw_context *context, tw_device device, const char *name) {
    tw_tuning *tuning = &context->planner->tuning;
    tw_profile *profile = &tuning->profiles[device == TW_DEVICE_CUDA];
    tw_drop_corrections(&profile->corrections);
    *profile = (tw_profile){0};
    tw_append(profile->device, sizeof profile->device, "%s", name);
    tw_assume_constants(context, device, &tuning->machine);
    char path[TW_PATH_SIZE];
    if (!tuning->folder[0] || !name[0] || !find_file(tuning, name, path))
        return;

    const char *problem;
    FILE *file = open_small_file(path, &problem);
    tw_machine machine = tuning->machine;
    tw_profile found = *profile;
    bool usable = false;
    if (file) {
        usable = tw_read_profile(file, tuning->operations, device, &found, &machine);
        problem = found.problem;
        fclose(file);
    }
    if (usable) {
        *profile = found;
        memcpy(profile->path, path, sizeof path);
        tuning->machine = machine;
        tw_report_constants(context, &tuning->machine);
    } else {
        tw_drop_corrections(&found.corrections);
        tw_append(profile->problem, sizeof profile->problem, "%s is not used: %s", path, problem);
    }
}

void tw_load_gpu_profile(tw_context *context) {
    tw_tuning *tuning = &context->planner->tuning;
    if (!context->gpu || tuning->knows_gpu)
        return;
    const tw_gpu_properties *properties = tw_gpu_describe(context);
    char name[TW_NAME_SIZE];
    snprintf(name, sizeof name, "%s, %d multiprocessors", properties->name,
             properties->multiprocessors);
    load(context, TW_DEVICE_CUDA, name);
    tuning->knows_gpu = true;
}

void tw_load_profiles(tw_context *context) {
    tw_tuning *tuning = &context->planner->tuning;
    char name[TW_NAME_SIZE];
    tw_name_cpu(name, sizeof name);
    load(context, TW_DEVICE_CPU, name);
    tuning->knows_gpu = false;
    if (context->gpu)
        tw_load_gpu_profile(context);
    else
        load(context, TW_DEVICE_CUDA, tuning->profiles[0].beside);
}

void tw_open_tuning(tw_context *context, const tw_operation *const *operations,
                    const char *gpu_architectures) {
    tw_tuning *tuning = &context->planner->tuning;
    tuning->operations = operations;
    name_build(tuning, gpu_architectures);
    /* The XDG specification has a relative path ignored. */
    const char *cache = getenv("XDG_CACHE_HOME");
    const bool named = cache && cache[0] == '/';
    const char *root = named ? cache : getenv("HOME");
    if (root && root[0] &&
        snprintf(tuning->folder, sizeof tuning->folder, "%s%s/truewarp", root,
                 named ? "" : "/.cache") >= TW_FOLDER_SIZE)
        tuning->folder[0] = '\0';
    tw_load_profiles(context);
}

void tw_close_tuning(tw_tuning *tuning) {
    for (int i = 0; i < TW_COUNT(tuning->profiles); i++)
        tw_drop_corrections(&tuning->profiles[i].corrections);
}

static tw_status unwritable(tw_context *context, const char *path) {
    return TW_FAIL(context, TW_ERROR_FILE, "cannot save a profile (%s): %s", strerror(errno), path);
}

tw_status tw_prepare_folder(tw_context *context) {
    const char *folder = context->planner->tuning.folder;
    char above[TW_FOLDER_SIZE] = "";
    for (size_t length = 1; length <= strlen(folder); length++) {
        above[length - 1] = folder[length - 1];
        if ((folder[length] == '/' || !folder[length]) && mkdir(above, 0700) && errno != EEXIST)
            return unwritable(context, above);
    }
    char inside[TW_PATH_SIZE]; /* which fails if the folder is a file */
    snprintf(inside, sizeof inside, "%s/.", folder);
    return access(inside, W_OK | X_OK) ? unwritable(context, folder) : TW_OK;
}

tw_status tw_save_profile(tw_context *context, tw_device device) {
    tw_tuning *tuning = &context->planner->tuning;
    tw_profile *profile = &tuning->profiles[device == TW_DEVICE_CUDA];
    char path[TW_PATH_SIZE];
    char draft[TW_PATH_SIZE + 8];
    name_file(tuning, profile->device, path);
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    const int descriptor = mkstemp(draft);
    if (descriptor < 0)
        return unwritable(context, path);
    FILE *file = fdopen(descriptor, "w");
    if (file)
        tw_write_profile(file, tuning, device);
    bool saved = file && fflush(file) == 0 && !ferror(file) && fchmod(descriptor, 0644) == 0 &&
                 fsync(descriptor) == 0;
    saved &= (file ? fclose(file) : close(descriptor)) == 0;
    if (!saved || rename(draft, path)) {
        const tw_status status = unwritable(context, path);
        unlink(draft);
        return status;
    }
    memcpy(profile->path, path, sizeof path);
    return TW_OK;
}

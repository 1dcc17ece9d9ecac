/* What a context knows of its machine, and the files that keep it: a profile for each device. */
#ifndef TW_TUNE_PROFILE_H
#define TW_TUNE_PROFILE_H

#include <stdio.h>

#include "tune/corrections.h"

enum { TW_NAME_SIZE = 160, TW_FOLDER_SIZE = 1024 };
enum { TW_PATH_SIZE = TW_FOLDER_SIZE + 2 * TW_NAME_SIZE };

typedef struct tw_profile {
    char device[TW_NAME_SIZE];
    char beside[TW_NAME_SIZE]; /* for a CPU, the GPU that was last tuned with it */
    uint64_t known;            /* the constants that it has, by tw_bit_of */
    tw_corrections corrections;
    char path[TW_PATH_SIZE];                      /* of the file that it came from or went to */
    char problem[TW_PATH_SIZE + TW_MESSAGE_SIZE]; /* why a file was set aside, or a part of it */
} tw_profile;

typedef struct tw_tuning {
    const tw_operation *const *operations; /* ends with NULL */
    char build[TW_NAME_SIZE];
    char folder[TW_FOLDER_SIZE]; /* empty if profiles are not in use */
    tw_machine machine;
    tw_profile profiles[2]; /* the CPU's and the GPU's */
    bool knows_gpu;         /* whether the GPU's is that of the started one */
} tw_tuning;

/* Reads the profiles in the user's cache folder. No fault of theirs is a failure. */
void tw_open_tuning(tw_context *context, const tw_operation *const *operations,
                    const char *gpu_architectures);
void tw_close_tuning(tw_tuning *tuning);

/* Forgets what is known, and reads the profiles in the tuning's folder. */
void tw_load_profiles(tw_context *context);
/* Once the GPU is started, replaces the guess about it. */
void tw_load_gpu_profile(tw_context *context);

/* Makes the folder, and fails unless it can be written to. */
tw_status tw_prepare_folder(tw_context *context);
/* The file has either its old content or all of the new, whatever happens. */
tw_status tw_save_profile(tw_context *context, tw_device device);

/* The format. Reading fills in `profile`, whose device must be the file's unless it is empty, and
 * the device's half of `machine`. It fails with the reason in the profile's problem. */
void tw_write_profile(FILE *file, const tw_tuning *tuning, tw_device device);
bool tw_read_profile(FILE *file, const tw_operation *const *operations, tw_device device,
                     tw_profile *profile, tw_machine *machine);

#endif

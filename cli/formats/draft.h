/* A file that takes the place of another only once it is complete. */
#ifndef CLI_FORMATS_DRAFT_H
#define CLI_FORMATS_DRAFT_H

#include <limits.h>
#include <stdbool.h>

typedef struct draft {
    char target[PATH_MAX];
    char name[PATH_MAX + 32]; /* empty while it has none */
    int descriptor;
    bool lasting;       /* whether it must be on the disk before it takes that place */
    struct draft *next; /* of those with names */
} draft;

/* Sets the target to the file behind any links. Returns false for what can only be written in
 * place: a device, a pipe or an open descriptor. */
bool draft_aim(draft *file, const char *path);

/* These return false, with errno set, if they fail. The draft must not move between them. It
 * vanishes if the program ends first. */
bool draft_open(draft *file);
bool draft_close(draft *file);

#endif

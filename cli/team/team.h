/* The processes that run a command together: the ranks of truewarp-mpi, or truewarp alone. Every
 * rank runs the same code on the same files, and calls the functions here in the same order. Only
 * rank 0 writes files, and only its standard error is heard, except during a share. */
#ifndef CLI_TEAM_TEAM_H
#define CLI_TEAM_TEAM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Whether this is truewarp-mpi, with however many ranks. */
extern const bool team_uses_mpi;

void team_start(void);
/* Returns the highest exit status of any rank. */
int team_finish(int status);

int team_rank(void);
int team_size(void);
/* The rank among those of this node. */
int team_local_rank(void);
/* This rank's part of the CPUs that it shares with others, or 0 if it shares none. */
int team_threads(void);

/* Any rank may call these, by itself. Of several failures only the first is printed. */
void team_warn(const char *message);
_Noreturn void team_fail(const char *message);

/* The largest of the ranks' values, on all of them. */
int64_t team_largest(int64_t value);
/* On rank 0, calls `take` with the bytes of each rank in turn, its own first. Sizes may differ. The
 * bytes of other ranks are aligned for any type, and last until `take` returns. */
void team_gather(const void *bytes, size_t size,
                 void (*take)(void *user, const void *bytes, size_t size), void *user);

/* Work that is cut into shares, each of which goes to the first rank that is free. Their output is
 * written in order to `path`, as by output_open. The first share is rank 0's.
 *
 *     FILE *table = team_open(path);
 *     while (read_batch(...))
 *         if (team_begin_share()) {
 *             ... compute, and write to `table`, with the header if this is the first share ...
 *             team_end_share(table);
 *         }
 *     team_close(table, path);
 *
 * Nothing may be written outside a share. A share should be worth some tens of milliseconds. */
FILE *team_open(const char *path);
bool team_begin_share(void);
void team_end_share(FILE *output);
void team_close(FILE *output, const char *path);

#endif

/* What the parts of the MPI team ask of a rank. */
#ifndef CLI_TEAM_MPI_RANKS_H
#define CLI_TEAM_MPI_RANKS_H

#include <pthread.h>
#include <stdbool.h>

/* Whether this rank's standard error is heard. Rank 0's always is. */
void set_heard(bool heard);

pthread_t start_thread(void *(*run)(void *), void *argument);

#endif

/* The thread of rank 0 that deals out shares and writes their output in order.
 *
 * A rank always holds a ticket: the number of its next share, at first its rank. It posts the
 * share's output in pieces, then an empty message and a `departure`. Unless it is leaving, it is
 * then sent its next ticket. */
#ifndef CLI_TEAM_MPI_CLERK_H
#define CLI_TEAM_MPI_CLERK_H

typedef enum { STAYING, LEAVING } departure;

/* Writes to the FILE `output`, and returns when every rank has left. */
void *run_clerk(void *output);

#endif

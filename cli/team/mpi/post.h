/* Messages between ranks, from any thread. MPI's own waits spin, which takes a core from a rank
 * that has work; these sleep. */
#ifndef CLI_TEAM_MPI_POST_H
#define CLI_TEAM_MPI_POST_H

#include <stdbool.h>
#include <stddef.h>

/* The messages of one rank on one topic arrive in order. */
typedef enum { POST_FAILURE, POST_GATHER, POST_OUTPUT, POST_TICKET } post_topic;
enum { ANY_RANK = -1, LONGEST_POST = 1 << 20 };

typedef struct {
    int rank;
    size_t size;
} envelope;

/* Returns once the receiver has taken it, so that messages never pile up. */
void post_send(int rank, post_topic topic, const void *bytes, size_t size);
/* Whether a message waits. */
bool post_peek(int rank, post_topic topic, envelope *found);
/* Waits until one does. */
envelope post_await(int rank, post_topic topic);
void post_receive(int rank, post_topic topic, void *bytes, size_t size);

/* Ends every rank. */
_Noreturn void post_abort(int status);

#endif

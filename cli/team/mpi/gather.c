#include <sys/param.h>

#include "failure.h"
#include "team/mpi/post.h"
#include "team/team.h"

static void send_bytes(const char *bytes, size_t size) {
    post_send(0, POST_GATHER, &size, sizeof size);
    for (size_t at = 0; at < size; at += LONGEST_POST)
        post_send(0, POST_GATHER, bytes + at, MIN(size - at, LONGEST_POST));
}

static char *receive_bytes(int rank, size_t *size) {
    post_receive(rank, POST_GATHER, size, sizeof *size);
    char *bytes = resize(NULL, *size, 1);
    for (size_t at = 0; at < *size; at += LONGEST_POST)
        post_receive(rank, POST_GATHER, bytes + at, MIN(*size - at, LONGEST_POST));
    return bytes;
}

void team_gather(const void *bytes, size_t size,
                 void (*take)(void *user, const void *bytes, size_t size), void *user) {
    if (team_rank() != 0) {
        send_bytes(bytes, size);
        return;
    }
    take(user, bytes, size);
    for (int rank = 1; rank < team_size(); rank++) {
        char *received = receive_bytes(rank, &size);
        take(user, received, size);
        free(received);
    }
}

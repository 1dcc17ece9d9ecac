/* A rank's side of the work that the clerk deals out. */
#include <sys/param.h>

#include "failure.h"
#include "formats/output.h"
#include "team/mpi/clerk.h"
#include "team/mpi/post.h"
#include "team/mpi/ranks.h"
#include "team/team.h"

static struct {
    int64_t seen, ticket;
    FILE *output; /* on rank 0 */
    pthread_t clerk;
} shares;

static ssize_t post_output(void *unused, const char *bytes, size_t size) {
    (void)unused;
    for (size_t at = 0; at < size; at += LONGEST_POST)
        post_send(0, POST_OUTPUT, bytes + at, MIN(size - at, LONGEST_POST));
    return (ssize_t)size;
}

static void post_end(departure plan) {
    post_send(0, POST_OUTPUT, NULL, 0);
    post_send(0, POST_OUTPUT, &plan, sizeof plan);
}

FILE *team_open(const char *path) {
    static char pending[LONGEST_POST];
    shares.seen = 0;
    shares.ticket = team_rank();
    if (team_rank() == 0) {
        shares.output = output_open(path);
        shares.clerk = start_thread(run_clerk, shares.output);
    }
    FILE *to_clerk = fopencookie(NULL, "w", (cookie_io_functions_t){.write = post_output});
    if (!to_clerk)
        fail("out of memory");
    setvbuf(to_clerk, pending, _IOFBF, sizeof pending);
    return to_clerk;
}

bool team_begin_share(void) {
    const bool mine = shares.seen++ == shares.ticket;
    set_heard(mine);
    return mine;
}

void team_end_share(FILE *output) {
    set_heard(false);
    fflush(output);
    post_end(STAYING);
    post_receive(0, POST_TICKET, &shares.ticket, sizeof shares.ticket);
}

void team_close(FILE *output, const char *path) {
    fclose(output);
    post_end(LEAVING);
    if (team_rank() == 0)
        pthread_join(shares.clerk, NULL);
    if (team_largest(shares.seen) != -team_largest(-shares.seen))
        fail("the ranks did not all read the same input");
    if (team_rank() == 0)
        output_close(shares.output, path);
}

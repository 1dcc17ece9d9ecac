/* No call blocks inside MPI, so one lock lets threads take turns at any MPI that allows
 * MPI_THREAD_SERIALIZED. An error in MPI ends the job. */
#include "team/mpi/post.h"

#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "team/team.h"

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

#define IN_TURN(call) (pthread_mutex_lock(&turn), (call), pthread_mutex_unlock(&turn))

/* A prompt answer is seen at once, and a long wait costs a poll a millisecond. */
static void rest(unsigned *polls) {
    enum { EAGER_POLLS = 16, STEP_MICROSECONDS = 10, MOST_STEPS = 100 };
    *polls = MIN(*polls + 1, EAGER_POLLS + MOST_STEPS);
    if (*polls > EAGER_POLLS)
        usleep((*polls - EAGER_POLLS) * STEP_MICROSECONDS);
}

static bool is_complete(MPI_Request request) {
    int done;
    IN_TURN(MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE));
    return done;
}

static void await_completion(MPI_Request request) {
    for (unsigned polls = 0; !is_complete(request);)
        rest(&polls);
}

/* A macro, so that the linter sees each request meet its wait. */
#define COMPLETE(request)                                                                          \
    (await_completion(request), IN_TURN(MPI_Wait(&(request), MPI_STATUS_IGNORE)))

void post_send(int rank, post_topic topic, const void *bytes, size_t size) {
    MPI_Request request;
    IN_TURN(MPI_Issend(bytes, (int)size, MPI_BYTE, rank, topic, MPI_COMM_WORLD, &request));
    COMPLETE(request);
}

void post_receive(int rank, post_topic topic, void *bytes, size_t size) {
    MPI_Request request;
    IN_TURN(MPI_Irecv(bytes, (int)size, MPI_BYTE, rank, topic, MPI_COMM_WORLD, &request));
    COMPLETE(request);
}

bool post_peek(int rank, post_topic topic, envelope *found) {
    int waiting;
    MPI_Status status;
    IN_TURN(MPI_Iprobe(rank == ANY_RANK ? MPI_ANY_SOURCE : rank, topic, MPI_COMM_WORLD, &waiting,
                       &status));
    if (!waiting)
        return false;
    int size;
    IN_TURN(MPI_Get_count(&status, MPI_BYTE, &size));
    *found = (envelope){status.MPI_SOURCE, (size_t)size};
    return true;
}

envelope post_await(int rank, post_topic topic) {
    envelope found;
    for (unsigned polls = 0; !post_peek(rank, topic, &found);)
        rest(&polls);
    return found;
}

int64_t team_largest(int64_t value) {
    MPI_Request request;
    IN_TURN(
        MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD, &request));
    COMPLETE(request);
    return value;
}

void post_abort(int status) {
    IN_TURN(MPI_Abort(MPI_COMM_WORLD, status));
    _Exit(status);
}

/* The life of a rank. Bad input makes every rank fail alike, and a bad GPU only one, so failures go
 * to a thread of rank 0, which prints the first and ends the job. */
#include "team/mpi/ranks.h"

#include <errno.h>
#include <mpi.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "failure.h"
#include "team/mpi/post.h"
#include "team/team.h"

const bool team_uses_mpi = true;

static struct {
    int rank, size, local_rank, threads;
    FILE *messages, *silence;
    pthread_t watcher;
    atomic_bool finished;
} team;

int team_rank(void) {
    return team.rank;
}

int team_size(void) {
    return team.size;
}

int team_local_rank(void) {
    return team.local_rank;
}

int team_threads(void) {
    return team.threads;
}

void set_heard(bool heard) {
    stderr = heard || team.rank == 0 ? team.messages : team.silence;
}

pthread_t start_thread(void *(*run)(void *), void *argument) {
    pthread_t thread;
    const int error = pthread_create(&thread, NULL, run, argument);
    if (error)
        fail("cannot start a thread: %s", strerror(error));
    return thread;
}

void team_warn(const char *message) {
    fprintf(team.messages, "truewarp: warning: %s (rank %d)\n", message, team.rank);
}

_Noreturn static void await_end(void) {
    for (;;)
        pause();
}

_Noreturn static void report_failure(int rank, const char *message) {
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&reported))
        await_end();
    fprintf(stderr, "truewarp: %s (rank %d)\n", message, rank);
    exit(EXIT_FAILURE);
}

void team_fail(const char *message) {
    if (team.rank == 0)
        report_failure(0, message);
    post_send(0, POST_FAILURE, message, strlen(message) + 1);
    await_end();
}

static void *watch_for_failures(void *unused) {
    enum { NAP_MICROSECONDS = 10000 };
    envelope letter;
    while (!post_peek(ANY_RANK, POST_FAILURE, &letter)) {
        if (team.finished)
            return unused;
        usleep(NAP_MICROSECONDS);
    }
    char message[LONGEST_MESSAGE];
    post_receive(letter.rank, POST_FAILURE, message, sizeof message);
    report_failure(letter.rank, message);
}

/* For an exit from within the command: after a failure, --help or bad usage. */
static void leave_early(int status, void *unused) {
    enum { PATIENCE_SECONDS = 10 };
    (void)unused;
    if (team.finished)
        return;
    if (status == EXIT_SUCCESS) {
        team_finish(status);
    } else if (team.rank == 0) {
        post_abort(status);
    } else {
        sleep(PATIENCE_SECONDS); /* rank 0 has the same arguments, and says what is wrong */
        team_fail("the arguments were refused here, but not on rank 0");
    }
}

/* Each CPU that this rank may use is divided among the ranks that may use it. */
static int share_of_cpus(MPI_Comm node) {
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    int users[CPU_SETSIZE];
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        users[cpu] = CPU_ISSET(cpu, &allowed) != 0;
    MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, node);
    double share = 0;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        share += CPU_ISSET(cpu, &allowed) ? 1.0 / users[cpu] : 0;
    return share == CPU_COUNT(&allowed) ? 0 : MAX(1, (int)(share + 1e-6));
}

static void find_place(void) {
    MPI_Comm_rank(MPI_COMM_WORLD, &team.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &team.size);
    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &team.local_rank);
    team.threads = share_of_cpus(node);
    MPI_Comm_free(&node);
}

void team_start(void) {
    int threading;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &threading);
    team.messages = stderr;
    find_place();
    on_exit(leave_early, NULL);
    if (threading < MPI_THREAD_SERIALIZED)
        fail("this MPI library does not allow threads");
    if (team.rank == 0) {
        team.watcher = start_thread(watch_for_failures, NULL);
        return;
    }
    team.silence = freopen("/dev/null", "w", stdout);
    if (!team.silence)
        fail("/dev/null: cannot open: %s", strerror(errno));
    set_heard(false);
}

int team_finish(int status) {
    fflush(stdout); /* mpirun ends the job as soon as one rank exits with a failure */
    status = (int)team_largest(status);
    team.finished = true;
    if (team.rank == 0)
        pthread_join(team.watcher, NULL);
    set_heard(true);
    MPI_Finalize();
    return status;
}

#ifdef __SANITIZE_ADDRESS__
/* Open MPI leaks from plug-ins that it has unloaded, which no suppression can name. */
__attribute__((visibility("default"))) const char *__asan_default_options(void);
const char *__asan_default_options(void) {
    return "detect_leaks=0";
}
#endif

#include "team/mpi/clerk.h"

#include <sys/param.h>

#include "failure.h"
#include "formats/buffer.h"
#include "team/mpi/post.h"
#include "team/team.h"

/* Output that is not yet due is kept, so that its rank can go on. Past these, ranks have to wait.
 */
enum { KEPT_PER_RANK = 1 << 25, MOST_KEPT = 1 << 30 };

typedef struct share {
    struct share *next;
    int rank;
    bool ended;
    buffer text;
} share;

typedef struct {
    FILE *output;
    share *due, *last; /* the queue of those that are dealt and not yet all written */
    share **of_rank;
    int64_t dealt;
    size_t kept;
} clerk;

static int64_t deal(clerk *desk, int rank) {
    share *added = resize(NULL, 1, sizeof *added);
    *added = (share){.rank = rank};
    *(desk->due ? &desk->last->next : &desk->due) = added;
    desk->last = desk->of_rank[rank] = added;
    desk->kept += sizeof *added;
    return desk->dealt++;
}

static void take_message(clerk *desk, envelope letter) {
    share *open = desk->of_rank[letter.rank];
    post_receive(letter.rank, POST_OUTPUT, buffer_reserve(&open->text, letter.size), letter.size);
    open->text.size += letter.size;
    desk->kept += letter.size;
    if (letter.size)
        return;
    open->ended = true;
    departure plan;
    post_receive(letter.rank, POST_OUTPUT, &plan, sizeof plan);
    if (plan == STAYING) {
        const int64_t ticket = deal(desk, letter.rank);
        post_send(letter.rank, POST_TICKET, &ticket, sizeof ticket);
    }
}

static void write_what_is_due(clerk *desk) {
    for (share *due; (due = desk->due);) {
        if (due->text.size)
            fwrite(due->text.data, 1, due->text.size, desk->output);
        desk->kept -= due->text.size;
        due->text.size = 0;
        if (!due->ended)
            return;
        desk->due = due->next;
        desk->kept -= sizeof *due;
        free(due->text.data);
        free(due);
    }
}

void *run_clerk(void *output) {
    clerk desk = {output, .of_rank = resize(NULL, (size_t)team_size(), sizeof(share *))};
    for (int rank = 0; rank < team_size(); rank++)
        deal(&desk, rank);
    const size_t room = MIN((size_t)team_size() * KEPT_PER_RANK, MOST_KEPT);
    while (desk.due) {
        take_message(&desk, post_await(desk.kept < room ? ANY_RANK : desk.due->rank, POST_OUTPUT));
        write_what_is_due(&desk);
    }
    free(desk.of_rank);
    return NULL;
}

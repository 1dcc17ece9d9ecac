/* One process takes a batch at a time. Among ranks, shares come in rounds of one for each rank, and
 * halve from round to round: they are large while they can be, and small when the ranks have to
 * finish together. Every rank makes the same cuts. */
#include "edit/shares.h"

#include <sys/param.h>

#include "library.h"
#include "team/team.h"

/* The part of all the work that the round in hand has, when so much of it is left. The first two
 * and the last two are alike, which makes six. Each call lays out the targets anew, so they are
 * few. */
static double part_for_round(double left) {
    enum { HALVINGS = 3 };
    double part = 1.0 / 3;
    for (int halved = 0; halved < HALVINGS && left <= part; halved++)
        part /= 2;
    return part;
}

/* The work of the queries from `first` up to `end`, roughly. */
static double weight(const tw_strings *batch, int64_t first, int64_t end) {
    return (double)(batch->offsets[end] - batch->offsets[first] + end - first);
}

/* `expected` is as from strings_expected. */
static int64_t end_of_share(const records *queries, int64_t first, int64_t expected) {
    if (team_size() == 1)
        return queries->count;
    const tw_strings batch = records_strings(queries);
    const int64_t seen = records_seen(queries);
    const double each = weight(&batch, 0, batch.count) / (double)batch.count;
    const double left = weight(&batch, first, batch.count) + each * (double)(expected - seen);
    const double all = each * (double)expected;
    const double wanted = all * part_for_round(left / all) / team_size();
    int64_t end = first + 1;
    while (end < batch.count && weight(&batch, first, end) < wanted)
        end++;
    return end;
}

void work_in_shares(tw_context *context, sides *both, int64_t most,
                    void (*work)(const share *part, const void *user), const void *user) {
    const common_options *common = &both->options->common;
    const records *queries = queries_of(both);
    share part = {context, both, .opening = true, .output = team_open(common->output)};
    do {
        const tw_strings batch = records_strings(queries);
        const int64_t expected = strings_expected(&both->side[0]);
        for (part.first = 0; part.first < batch.count; part.first += part.queries.count) {
            const int64_t count =
                MIN(end_of_share(queries, part.first, expected) - part.first, most);
            part.queries = (tw_strings){batch.symbols, batch.offsets + part.first, count};
            if (team_begin_share()) {
                begin_batch(context, queries->first + part.first, count, expected);
                work(&part, user);
                team_end_share(part.output);
            }
            part.opening = false;
        }
    } while (next_batch(both));
    team_close(part.output, common->output);
}

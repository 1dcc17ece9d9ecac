/* truewarp viterbi */
#include "commands.h"
#include "failure.h"
#include "formats/output.h"
#include "library.h"
#include "team/team.h"
#include "viterbi/held_text.h"
#include "viterbi/plot.h"
#include "viterbi/tables.h"

typedef struct {
    const viterbi_arguments *arguments;
    tw_context *context;
    FILE *output;
    /* With a plot the table waits, so that a reader who stops early does not cost the picture. */
    held_text *table, *dead_ends;
    outline paths;
    int64_t shares;
    bool complete;
} viterbi_job;

static void decode_share(viterbi_job *job, const observations *observed, int64_t first,
                         int64_t end) {
    const viterbi_arguments *arguments = job->arguments;
    decoding result = decode(job->context, arguments, observed, first, end);
    FILE *table = arguments->plot ? hold_for_share(job->table, job->shares) : job->output;
    if (!job->shares)
        write_heading(table, arguments->format);
    write_decoding(table, arguments->format, &result);
    job->complete &= report_dead_ends(hold_for_share(job->dead_ends, job->shares), &result);
    if (arguments->plot)
        outline_paths(&job->paths, &result);
    free_decoding(&result);
}

/* A batch is cut into about a share for each rank, so that even a short file keeps them all busy.
 * A sequence weighs one more than its steps. */
static void decode_batch(viterbi_job *job, const observations *observed) {
    const int64_t count = observed->sequences.count;
    const int64_t *offsets = offsets_of(observed);
    const int64_t weight = (offsets[count] + count + team_size() - 1) / team_size();
    if (job->arguments->plot)
        outline_batch(&job->paths, observed);
    for (int64_t first = 0, end = 0; first < count; first = end, job->shares++) {
        while (end < count && offsets[end] - offsets[first] + end - first < weight)
            end++;
        if (team_begin_share()) {
            decode_share(job, observed, first, end);
            team_end_share(job->output);
        }
    }
}

static void write_plot_and_table(viterbi_job *job) {
    const char *path = job->arguments->common.output;
    plot_paths(job->arguments->plot, &job->paths);
    FILE *table = team_rank() == 0 ? output_open(path) : NULL;
    release_text(job->table, table);
    if (table)
        output_close(table, path);
}

int viterbi_command(int argc, char **argv) {
    const viterbi_arguments arguments = parse_viterbi_arguments(argc, argv);
    tw_context *context = open_context(&arguments.common);
    if (arguments.variant)
        force_variant(context, "viterbi", arguments.variant);
    markov_model model = read_model(&arguments);
    observations observed = open_observations(arguments.observations, &model);
    if (observed.more && !arguments.plot)
        keep_progress_from_results(context, &arguments.common);

    const char *direct_path = arguments.plot ? NULL : arguments.common.output;
    viterbi_job job = {&arguments,
                       context,
                       team_open(direct_path),
                       arguments.plot ? hold_text() : NULL,
                       hold_text(),
                       make_outline(&model, observed.in.name),
                       .complete = true};
    do
        decode_batch(&job, &observed);
    while (next_observations(&observed));
    team_close(job.output, direct_path);
    if (arguments.plot)
        write_plot_and_table(&job);
    release_text(job.dead_ends, stderr);

    free_outline(&job.paths);
    close_observations(&observed);
    free_model(&model);
    tw_destroy(context);
    return job.complete ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* truewarp wtheta */
#include "commands.h"
#include "failure.h"
#include "library.h"
#include "team/team.h"
#include "wtheta/counting.h"
#include "wtheta/plot.h"
#include "wtheta/saved.h"
#include "wtheta/tables.h"

static void write_results(tw_context *context, const wtheta_arguments *arguments, const survey *all,
                          const measurement *result) {
    if (arguments->save_counts)
        save_counts(arguments->save_counts, all, result);
    if (result->correlation.w)
        estimate_correlation(context, result);
    if (arguments->covariance)
        write_covariance(arguments->covariance, result);
    if (arguments->plot)
        write_plot(arguments->plot, all, result);
    write_table(arguments->common.output, result);
}

int wtheta_command(int argc, char **argv) {
    const wtheta_arguments arguments = parse_wtheta_arguments(argc, argv);
    tw_context *context = open_context(&arguments.common);
    force_variant(context, "pairs", arguments.variant);
    bins edges = make_bins(&arguments.bins);
    check_size(&arguments, edges.count, arguments.patches);
    stored_file saved = arguments.counts ? read_saved(&arguments, &edges) : (stored_file){0};
    checkpoint progress = open_checkpoint(&arguments, &edges);
    survey all = read_survey(context, &arguments);

    measurement result = begin_measurement(&arguments, &edges, all.patches);
    if (arguments.counts)
        reuse_saved(&saved, &all, &result);
    free_stored(&saved);
    resume(context, &progress, &all, &result);
    count_terms(context, &arguments, &all, &progress, &result);
    close_checkpoint(&progress, &result);
    if (team_rank() == 0)
        write_results(context, &arguments, &all, &result);

    free_measurement(&result);
    free_survey(&all);
    free_bins(&edges);
    tw_destroy(context);
    return EXIT_SUCCESS;
}

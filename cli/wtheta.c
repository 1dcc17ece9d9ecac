/* truewarp wtheta */
#include "commands.h"
#include "failure.h"
#include "library.h"
#include "wtheta/plot.h"
#include "wtheta/saved.h"
#include "wtheta/tables.h"

int wtheta_command(int argc, char **argv) {
    const wtheta_arguments arguments = parse_wtheta_arguments(argc, argv);
    tw_context *context = open_context(&arguments.common);
    force_variant(context, "pairs", arguments.variant);
    bins edges = make_bins(&arguments.bins);
    check_size(&arguments, edges.count, arguments.patches);
    saved_counts saved = arguments.counts ? read_saved(&arguments, &edges) : (saved_counts){0};
    survey all = read_survey(context, &arguments);

    measurement result = begin_measurement(&arguments, &edges, all.patches);
    if (arguments.counts)
        reuse_saved(&saved, &all, &result);
    free_saved(&saved);
    count_terms(context, &arguments, &all, &result);
    if (arguments.save_counts)
        save_counts(arguments.save_counts, &all, &result);
    if (result.correlation.w)
        estimate_correlation(context, &result);

    if (arguments.covariance)
        write_covariance(arguments.covariance, &result);
    if (arguments.plot)
        write_plot(arguments.plot, &all, &result);
    write_table(arguments.common.output, &result);

    free_measurement(&result);
    free_survey(&all);
    free_bins(&edges);
    tw_destroy(context);
    return EXIT_SUCCESS;
}

/* truewarp viterbi */
#include "commands.h"
#include "failure.h"
#include "library.h"
#include "viterbi/plot.h"
#include "viterbi/tables.h"

int viterbi_command(int argc, char **argv) {
    const viterbi_arguments arguments = parse_viterbi_arguments(argc, argv);
    tw_context *context = open_context(&arguments.common);
    if (arguments.variant)
        force_variant(context, "viterbi", arguments.variant);
    markov_model model = read_model(&arguments);
    observations observed = read_observations(arguments.observations, &model);

    decoding result = decode(context, &arguments, &model, &observed);
    if (arguments.plot)
        plot_paths(arguments.plot, &result);
    write_decoding(arguments.common.output, arguments.format, &result);
    const bool complete = report_dead_ends(&result);

    free_decoding(&result);
    records_free(&observed.sequences);
    free_model(&model);
    tw_destroy(context);
    return complete ? EXIT_SUCCESS : EXIT_FAILURE;
}

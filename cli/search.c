/* truewarp search */
#include "commands.h"
#include "failure.h"
#include "library.h"
#include "search/hits.h"
#include "search/matrix.h"

int search_command(int argc, char **argv) {
    const search_arguments arguments = parse_search_arguments(argc, argv);
    const matching_options *matching = &arguments.matching;
    tw_context *context = open_context(&matching->common);
    keep_progress_from_results(context, &matching->common);
    force_variant(context, "search", matching->variant);
    if (arguments.matrix)
        write_matrix(context, matching);
    else
        write_hits(context, &arguments);
    tw_destroy(context);
    return EXIT_SUCCESS;
}

/* truewarp info */
#include <inttypes.h>
#include <string.h>

#include "commands.h"
#include "failure.h"
#include "formats/catalogue.h"
#include "formats/output.h"
#include "formats/table.h"
#include "library.h"

static void write_profile(FILE *table, const char *device, const char *path, const char *problem) {
    fprintf(table, "%s_profile\t", device);
    path = path ? path : "none";
    table_text(table, path, strlen(path), problem ? ':' : '\n');
    if (problem) {
        fputc(' ', table);
        table_text(table, problem, strlen(problem), '\n');
    }
}

static void write_machine(FILE *table, const tw_info *info) {
    fprintf(table, "version\t%s\n", tw_version());
    fprintf(table, "instruction_set\t%s\n", info->instruction_set);
    fprintf(table, "threads\t%d\n", info->threads);
    write_profile(table, "cpu", info->cpu_profile, info->cpu_profile_problem);
    fprintf(table, "fits\t%s\n", reads_fits ? "yes" : "no: this build was made without cfitsio");
    fprintf(table, "gpu_kernels\t%s\n",
            info->gpu_architectures[0] ? info->gpu_architectures : "none");
    if (!info->gpu_name) {
        fprintf(table, "gpu\tnone: %s\n", info->gpu_problem);
        return;
    }
    fprintf(table, "gpu\t%s\n", info->gpu_name);
    fprintf(table, "gpu_index\t%d\n", info->gpu_index);
    fprintf(table, "gpu_capability\t%d.%d\n", info->gpu_capability / 10, info->gpu_capability % 10);
    fprintf(table, "gpu_multiprocessors\t%d\n", info->gpu_multiprocessors);
    fprintf(table, "gpu_bytes\t%" PRIu64 "\n", info->gpu_bytes);
    write_profile(table, "gpu", info->gpu_profile, info->gpu_profile_problem);
}

int info_command(int argc, char **argv) {
    common_options options = {0};
    const struct argp parser = {.doc = "What this build and this machine can run.",
                                .children = common_parsers};
    parse_arguments(&parser, argc, argv, &options);
    tw_context *context = open_context(&options);
    FILE *table = output_open(options.output);
    fputs("property\tvalue\n", table);
    write_machine(table, tw_get_info(context));
    const tw_variant_info *variant;
    for (int i = 0; (variant = tw_get_variant(context, i)); i++)
        if (variant->available)
            fprintf(table, "%s_variant\t%s%s%s\n", variant->operation, variant->name,
                    variant->parameters[0] ? ":" : "", variant->parameters);
    output_close(table, options.output);
    tw_destroy(context);
    return EXIT_SUCCESS;
}

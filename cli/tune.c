/* truewarp tune */
#include "commands.h"
#include "failure.h"
#include "formats/output.h"
#include "library.h"

typedef struct {
    common_options common;
    tw_tune_options options;
} tune_arguments;

enum { THOROUGH = 0x200, SECONDS };

static error_t parse(int key, char *argument, struct argp_state *state) {
    tune_arguments *arguments = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &arguments->common;
    else if (key == THOROUGH)
        arguments->options.thorough = true;
    else if (key == SECONDS)
        arguments->options.seconds = (double)parse_integer(state, "--seconds", argument, 1, 86400);
    else if (key == ARGP_KEY_END && arguments->options.seconds > 0 && !arguments->options.thorough)
        argp_error(state, "--seconds is the time for --thorough");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static void write_constants(tw_context *context, bool has_gpu, const char *output) {
    FILE *table = output_open(output);
    fputs("device\tconstant\tvalue\tsource\n", table);
    const tw_constant_info *constant;
    for (int i = 0; (constant = tw_get_constant(context, i)); i++)
        if (has_gpu || constant->device == TW_DEVICE_CPU)
            fprintf(table, "%s\t%s\t%.6g\t%s\n", device_name(constant->device), constant->name,
                    constant->value, constant->source);
    output_close(table, output);
}

int tune_command(int argc, char **argv) {
    static const struct argp_option option_table[] = {
        {"thorough", THOROUGH, NULL, 0,
         "also time the most promising variants of each operation, in under 2 minutes", 0},
        {"seconds", SECONDS, "N", 0, "give --thorough about N seconds in all (default: 100)", 0},
        {0}};
    const struct argp parser = {
        .options = option_table,
        .parser = parse,
        .doc =
            "Measures this machine for the planner, and saves a profile of the CPU and of the GPU "
            "under $XDG_CACHE_HOME/truewarp. Run it while the machine is otherwise idle.",
        .children = common_parsers};
    tune_arguments arguments = {.options = TW_TUNE_OPTIONS_INIT};
    parse_arguments(&parser, argc, argv, &arguments);
    output_check(arguments.common.output);
    tw_context *context = open_context(&arguments.common);
    if (!tw_get_info(context)->profile_folder)
        fail("there is no folder to save a profile in: set XDG_CACHE_HOME or HOME");
    conclude_quietly(context, tw_tune(context, &arguments.options));
    const tw_info *info = tw_get_info(context);
    fprintf(stderr, "saved %s\n", info->cpu_profile);
    if (info->gpu_name)
        fprintf(stderr, "saved %s\n", info->gpu_profile);
    write_constants(context, info->gpu_name, arguments.common.output);
    tw_destroy(context);
    return EXIT_SUCCESS;
}

/* truewarp selftest */
#include "commands.h"
#include "failure.h"
#include "formats/output.h"
#include "library.h"

typedef struct {
    common_options common;
    uint64_t seed;
} selftest_arguments;

typedef struct {
    FILE *table;
    int verdicts[TW_SKIPPED + 1];
} report;

enum { SEED = 0x200 };

static error_t parse(int key, char *argument, struct argp_state *state) {
    selftest_arguments *arguments = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &arguments->common;
    else if (key == SEED)
        arguments->seed = (uint64_t)parse_integer(state, "--seed", argument, 0, INT64_MAX);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static void write_verdict(void *user, const tw_variant_info *variant, tw_verdict verdict,
                          int checks, const char *detail) {
    static const char *const words[] = {"passed", "FAILED", "skipped"};
    report *results = user;
    results->verdicts[verdict]++;
    fprintf(results->table, "%s\t%s\t%s\t%d\t%s\n", variant->operation, variant->name,
            words[verdict], checks, detail);
}

int selftest_command(int argc, char **argv) {
    static const struct argp_option option_table[] = {
        {"seed", SEED, "N", 0, "draw the random input from N (default: 1)", 0}, {0}};
    const struct argp parser = {
        .options = option_table,
        .parser = parse,
        .doc = "Checks every variant that this machine can run against the plain reference.",
        .children = common_parsers};
    selftest_arguments arguments = {.seed = 1};
    parse_arguments(&parser, argc, argv, &arguments);
    tw_context *context = open_context(&arguments.common);
    report results = {output_open(arguments.common.output), {0}};
    fputs("operation\tvariant\tverdict\tchecks\tdetail\n", results.table);
    tw_status status = tw_selftest(context, arguments.seed, write_verdict, &results);
    output_close(results.table, arguments.common.output);
    fprintf(stderr, "%d passed, %d failed, %d skipped\n", results.verdicts[TW_PASSED],
            results.verdicts[TW_FAILED], results.verdicts[TW_SKIPPED]);
    if (status != TW_OK)
        fail("%s", tw_message(context));
    tw_destroy(context);
    return EXIT_SUCCESS;
}

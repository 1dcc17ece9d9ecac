#include "viterbi/arguments.h"

#include <stdlib.h>
#include <string.h>

#include "formats/paths.h"
#include "formats/pattern.h"

enum { LOG = 0x200, FORMAT, PLOT, GRID, MEMORY, VARIANT };

static const struct argp_option option_table[] = {
    {"log", LOG, NULL, 0, "the model and any T x N matrix hold log scores, not probabilities", 0},
    {"format", FORMAT, "FORMAT", 0, "segments (the default), bed, path or summary", 0},
    {"plot", PLOT, "FILE.svg", 0, "draw the paths", 0},
    {"grid", GRID, "GRID", 0,
     "round scores to 2^-32 (fine) or 2^-20 (coarse); auto, the default, is coarse for float32", 0},
    {"memory", MEMORY, "SIZE", 0, "the most memory for the trellis, as in 500M; the default is 2G",
     0},
    {"variant", VARIANT, "NAME", 0, VARIANT_HELP, 0},
    {0}};

static const char help[] =
    "The most likely path of a hidden Markov model through each sequence.\v"
    "MODEL.json has hmmlearn's names: transmat[from][to], and optionally startprob, endprob, "
    "states, and either emissionprob and symbols or means and covars. An array may be the path of "
    "a .npy file. OBSERVATIONS is FASTA, FASTQ, one sequence a line, a table with a row for each "
    "step, or a .npy of symbol indexes, features or T x N likelihoods.\n\n"
    "segments and bed: name start end state. summary: name length logprob. path: a line of state "
    "indexes for each sequence. If a sequence has no path, the others are still written and the "
    "exit status is 1.";

static void check_together(struct argp_state *state, const viterbi_arguments *arguments) {
    if (state->arg_num != 2)
        argp_error(state, "give a model and one file of observations");
    check_file_ending(state, arguments->plot, "--plot writes SVG");
    check_file_ending(state, arguments->common.output, "-o writes text");
    const named_path files[] = {{"-o", arguments->common.output},
                                {"--plot", arguments->plot},
                                {"MODEL", arguments->model},
                                {"OBSERVATIONS", arguments->observations}};
    check_files(state, files, 2, 4);
}

static error_t parse(int key, char *argument, struct argp_state *state) {
    viterbi_arguments *arguments = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &arguments->common;
        return 0;
    case LOG:
        arguments->logs = true;
        return 0;
    case FORMAT:
        arguments->format =
            (path_format)parse_choice(state, "--format", argument, "segments|bed|path|summary");
        return 0;
    case PLOT:
        arguments->plot = argument;
        return 0;
    case GRID:
        arguments->decoding.grid =
            (tw_grid)parse_choice(state, "--grid", argument, "auto|fine|coarse");
        return 0;
    case MEMORY:
        arguments->decoding.memory_budget = parse_size(state, "--memory", argument);
        return 0;
    case VARIANT:
        arguments->variant = argument;
        return 0;
    case ARGP_KEY_ARG:
        *(state->arg_num ? &arguments->observations : &arguments->model) = argument;
        return 0;
    case ARGP_KEY_END:
        check_together(state, arguments);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

viterbi_arguments parse_viterbi_arguments(int argc, char **argv) {
    viterbi_arguments arguments = {.decoding = TW_VITERBI_OPTIONS_INIT};
    const struct argp parser = {
        option_table, parse, "MODEL.json OBSERVATIONS", help, common_parsers, NULL, NULL};
    parse_arguments(&parser, argc, argv, &arguments);
    return arguments;
}

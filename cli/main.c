#include <argp.h>
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "failure.h"
#include "team/team.h"
#include "truewarp.h"

__attribute__((visibility("default"))) const char *argp_program_version = "truewarp " TW_VERSION;

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    bool shared; /* among ranks */
} commands[] = {{"edit", edit_command, true},          {"search", search_command, true},
                {"viterbi", viterbi_command, true},    {"wtheta", wtheta_command, true},
                {"scan", scan_command, false},         {"compact", compact_command, false},
                {"sort", sort_command, false},         {"info", info_command, false},
                {"selftest", selftest_command, false}, {"tune", tune_command, false}};

static const char help[] =
    "Exact parallel algorithms for NVIDIA GPUs and SIMD CPUs.\v"
    "Commands:\n"
    "  edit       edit distance of strings or sequences, pair by pair\n"
    "  search     the nearest strings, all pairs within a distance, or reads in a genome\n"
    "  viterbi    the most likely path of a hidden Markov model through sequences\n"
    "  wtheta     pair counts and the angular correlation function of a survey\n"
    "  scan       running sums, minima or maxima of numbers\n"
    "  compact    the numbers that pass a test, or their indices\n"
    "  sort       numbers in order, or the indices that order them\n"
    "  info       what this build and this machine can run\n"
    "  selftest   check every variant against the plain reference\n"
    "  tune       measure this machine, so that the planner chooses better\n\n"
    "Each has its own --help. Under mpirun, truewarp-mpi shares the first four among its ranks.";

/* Hands everything from the first argument on to the command that it names. */
static error_t parse(int key, char *argument, struct argp_state *state) {
    if (key == ARGP_KEY_NO_ARGS)
        argp_error(state, "name a command: edit, search, viterbi, wtheta, scan, compact, sort, "
                          "info, selftest or tune");
    if (key != ARGP_KEY_ARG)
        return ARGP_ERR_UNKNOWN;
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (strcmp(argument, commands[i].name) == 0) {
            if (team_uses_mpi && !commands[i].shared)
                argp_error(state,
                           "only edit, search, viterbi and wtheta run under MPI; use "
                           "'truewarp %s'",
                           argument);
            char title[32];
            snprintf(title, sizeof title, "truewarp %s", commands[i].name);
            char **rest = state->argv + state->next - 1;
            rest[0] = title;
            *(int *)state->input = commands[i].run(state->argc - state->next + 1, rest);
            rest[0] = argument;
            state->next = state->argc;
            return 0;
        }
    }
    argp_error(state, "there is no command '%s'", argument);
    return 0;
}

int main(int argc, char **argv) {
    team_start();
    argp_err_exit_status = EXIT_USAGE;
    int status = 0;
    const struct argp parser = {.parser = parse, .args_doc = "COMMAND [ARGUMENT...]", .doc = help};
    if (argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &status))
        fail("out of memory");
    return team_finish(status);
}

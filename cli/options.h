/* The options that every command takes, and helpers for reading others. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <argp.h>
#include <stdbool.h>

#include "truewarp.h"

typedef struct {
    tw_device device;
    int gpu;
    bool gpu_named; /* as by cuda:N */
    int threads;
    uint64_t gpu_memory; /* 0 for what is free */
    const char *output;  /* NULL for standard output */
    bool explain;
} common_options;

/* Children for a command's parser, which passes a common_options as child_inputs[0]. */
extern const struct argp_child common_parsers[];

#define VARIANT_HELP "overrule the planner; 'truewarp info' lists the names"

/* argp_parse, which ends the program if it fails. */
void parse_arguments(const struct argp *parser, int argc, char **argv, void *input);

/* These end the program with a usage message if the text is not valid. */
int64_t parse_integer(struct argp_state *state, const char *option, const char *text, int64_t least,
                      int64_t most);
/* Bytes, or with a K, M, G or T their powers of 1,024. */
uint64_t parse_size(struct argp_state *state, const char *option, const char *text);
/* `choices` reads "first|second|third". Returns the place of the text among them. */
int parse_choice(struct argp_state *state, const char *option, const char *text,
                 const char *choices);

#endif

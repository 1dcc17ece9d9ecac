#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "failure.h"
#include "formats/pattern.h"

void parse_arguments(const struct argp *parser, int argc, char **argv, void *input) {
    if (argp_parse(parser, argc, argv, 0, NULL, input))
        fail("out of memory");
}

int64_t parse_integer(struct argp_state *state, const char *option, const char *text, int64_t least,
                      int64_t most) {
    char *end;
    errno = 0;
    intmax_t value = strtoimax(text, &end, 10);
    if (end == text || *end || errno || value < least || value > most)
        argp_error(state, "%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
                   option, least, most, text);
    return value;
}

int parse_choice(struct argp_state *state, const char *option, const char *text,
                 const char *choices) {
    int place = 0;
    for (const char *choice = choices; *choice; place++) {
        size_t length = strcspn(choice, "|");
        if (strlen(text) == length && strncasecmp(text, choice, length) == 0)
            return place;
        choice += length + (choice[length] != '\0');
    }
    argp_error(state, "%s takes %s, not '%s'", option, choices, text);
    return 0;
}

uint64_t parse_size(struct argp_state *state, const char *option, const char *text) {
    static const char units[] = "KMGT";
    char *end;
    double bytes = strtod(text, &end);
    end += strspn(end, " ");
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit)
        bytes = ldexp(bytes, 10 * (int)(unit - units + 1));
    if (!matches(text, "^[0-9]*\\.?[0-9]+ *([KMGT]i?)?B?$") || bytes < 1 || bytes > 0x1p62)
        argp_error(state, "%s takes a size such as 500M or 1.5G, not '%s'", option, text);
    return (uint64_t)bytes;
}

enum { DEVICE = 0x100, THREADS, GPU_MEMORY, EXPLAIN };

static error_t parse(int key, char *argument, struct argp_state *state) {
    common_options *options = state->input;
    switch (key) {
    case DEVICE:
        options->gpu_named = strncasecmp(argument, "cuda:", 5) == 0;
        if (options->gpu_named) {
            options->device = TW_DEVICE_CUDA;
            options->gpu = (int)parse_integer(state, "--device cuda:N", argument + 5, 0, INT_MAX);
        } else {
            options->device = (tw_device)parse_choice(state, "--device", argument, "auto|cpu|cuda");
            options->gpu = 0;
        }
        return 0;
    case THREADS:
        options->threads = (int)parse_integer(state, "--threads", argument, 1, TW_MAX_THREADS);
        return 0;
    case GPU_MEMORY:
        options->gpu_memory = parse_size(state, "--gpu-memory", argument);
        return 0;
    case 'o':
        options->output = strcmp(argument, "-") == 0 ? NULL : argument;
        return 0;
    case EXPLAIN:
        options->explain = true;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_option table[] = {
    {"device", DEVICE, "DEVICE", 0, "auto (the default), cpu, cuda or cuda:N", 0},
    {"threads", THREADS, "N", 0, "use at most N CPU threads (default: all)", 0},
    {"gpu-memory", GPU_MEMORY, "SIZE", 0,
     "work in at most SIZE of GPU memory, as in 500M (default: what is free)", 0},
    {"output", 'o', "FILE", 0, "write the results to FILE", 0},
    {"explain", EXPLAIN, NULL, 0,
     "show the plan and its rivals, their predicted times, and the time taken", 0},
    {0}};

static const struct argp parser = {.options = table, .parser = parse};

const struct argp_child common_parsers[] = {{&parser, 0, "Options of every command:", 0}, {0}};

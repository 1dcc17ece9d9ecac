#include "wtheta/arguments.h"

#include "failure.h"
#include "formats/numeral.h"
#include "formats/paths.h"
#include "formats/pattern.h"

enum {
    CATALOGUE = 0x200, /* plus the role */
    RA = CATALOGUE + ROLES,
    DEC,
    UNIT,
    WEIGHTS,
    BINS,
    BIN_UNIT,
    PATCHES,
    SEED,
    COVARIANCE,
    PLOT,
    SAVE_COUNTS,
    COUNTS,
    CHECKPOINT,
    CHECKPOINT_EVERY,
    VARIANT
};

static const struct argp_option option_table[] = {
    {NULL, 0, NULL, 0, "Catalogues:", 1},
    {"randoms", CATALOGUE + RANDOMS, "FILE", 0, "random points over the area of DATA", 0},
    {"data2", CATALOGUE + DATA2, "FILE", 0, "cross-correlate DATA with this catalogue", 0},
    {"randoms2", CATALOGUE + RANDOMS2, "FILE", 0, "random points over the area of --data2", 0},
    {"ra", RA, "COL", 0, "the column of right ascensions (default: a usual name)", 0},
    {"dec", DEC, "COL", 0, "the column of declinations", 0},
    {"unit", UNIT, "UNIT", 0, "of those columns (default: the file's, or deg)", 0},
    {"weights", WEIGHTS, "COL", 0, "the column of weights", 0},
    {NULL, 0, NULL, 0, "Bins:", 2},
    {"bins", BINS, "BINS", 0, "log:LO:HI:N, lin:LO:HI:N, or a file of edges", 0},
    {"bin-unit", BIN_UNIT, "UNIT", 0, "deg (the default), arcmin, arcsec, mas or rad", 0},
    {NULL, 0, NULL, 0, "Jackknife errors:", 3},
    {"patches", PATCHES, "COL|N", 0, "a column of patch numbers, or make N patches by k-means", 0},
    {"seed", SEED, "N", 0, "of k-means (default: 0)", 0},
    {"covariance", COVARIANCE, "FILE", 0, "write the covariance matrix of w", 0},
    {NULL, 0, NULL, 0, "Other options:", 4},
    {"plot", PLOT, "FILE.svg", 0, "draw w(theta) with error bars", 0},
    {"save-counts", SAVE_COUNTS, "FILE", 0, "save the pair counts, for --counts", 0},
    {"counts", COUNTS, "FILE", 0, "reuse the saved counts of catalogues that are unchanged", 0},
    {"checkpoint", CHECKPOINT, "FILE", 0, "save progress in FILE, and resume from it", 0},
    {"checkpoint-every", CHECKPOINT_EVERY, "SECONDS", 0, "about how often (default: 300)", 0},
    {"variant", VARIANT, "NAME", 0, VARIANT_HELP, 0},
    {0}};

static const char help[] =
    "Exact pair counts of points on the sky, and with randoms their angular correlation function "
    "w(theta).\v"
    "A catalogue is a FITS table, a text table or .npy. COL is a column's name, or its place from "
    "1, as in col4. Bins are [lo, hi). Each pair of one catalogue counts once, and w is the "
    "Landy-Szalay estimate.\n\n"
    "Columns: theta_lo theta_hi dd [dr rr w] [dd_weighted dr_weighted rr_weighted] [w_error], and "
    "for a cross-correlation then [rd] [rd_weighted].";

static void parse_patches(struct argp_state *state, wtheta_arguments *arguments, const char *text) {
    const bool number = matches(text, "^[-+.0-9]*$");
    arguments->columns.patches = number ? NULL : text;
    arguments->patches =
        number ? (int)parse_integer(state, "--patches N", text, 2, TW_MAX_PATCHES) : 0;
}

static double parse_seconds(struct argp_state *state, const char *text) {
    numeral seconds;
    if (!parse_numeral(text, TW_FLOAT64, &seconds) || !(seconds.value >= 0 && seconds.value <= 1e9))
        argp_error(state, "--checkpoint-every takes seconds from 0 to 1e9, not '%s'", text);
    return (double)seconds.value;
}

static void check_paths(struct argp_state *state, const wtheta_arguments *arguments) {
    enum { OUTPUTS = 5, PATHS = OUTPUTS + ROLES + 2 };
    const named_path files[PATHS] = {{"-o", arguments->common.output},
                                     {"--save-counts", arguments->save_counts},
                                     {"--covariance", arguments->covariance},
                                     {"--plot", arguments->plot},
                                     {"--checkpoint", arguments->checkpoint},
                                     {"DATA", arguments->catalogues[DATA]},
                                     {"--randoms", arguments->catalogues[RANDOMS]},
                                     {"--data2", arguments->catalogues[DATA2]},
                                     {"--randoms2", arguments->catalogues[RANDOMS2]},
                                     {"--bins", arguments->bins.path},
                                     {"--counts", arguments->counts}};
    check_files(state, files, OUTPUTS, PATHS);
}

static void check_together(struct argp_state *state, const wtheta_arguments *arguments) {
    const char *const *given = arguments->catalogues;
    const bool patches = arguments->patches || arguments->columns.patches;
    if (state->arg_num != 1)
        argp_error(state, "give one catalogue of data, and any others as options");
    if (!arguments->bins.text)
        argp_error(state, "give --bins, as in --bins log:0.01:10:20");
    if (given[RANDOMS2] && !(given[RANDOMS] && given[DATA2]))
        argp_error(state, "--randoms2 needs --randoms and --data2");
    if (given[RANDOMS] && given[DATA2] && !given[RANDOMS2])
        argp_error(state, "a cross-correlation with --randoms needs --randoms2 too");
    if (arguments->plot && !given[RANDOMS])
        argp_error(state, "--plot draws w, which needs --randoms");
    check_file_ending(state, arguments->plot, "--plot writes SVG");
    check_file_ending(state, arguments->common.output, "-o writes tab-separated text");
    check_file_ending(state, arguments->covariance, "--covariance writes tab-separated text");
    check_file_ending(state, arguments->save_counts, "--save-counts writes JSON");
    check_file_ending(state, arguments->checkpoint, "--checkpoint writes JSON");
    if (arguments->interval >= 0 && !arguments->checkpoint)
        argp_error(state, "--checkpoint-every needs --checkpoint");
    if (arguments->covariance && !(given[RANDOMS] && patches))
        argp_error(state, "--covariance needs --randoms and --patches");
    if (patches && !given[RANDOMS] && !arguments->save_counts)
        warn_user("--patches gives the errors of w, which needs --randoms");
}

/* Where an option that is kept as it is goes, or NULL for any other. */
static const char **text_of(wtheta_arguments *arguments, int key) {
    if (key >= CATALOGUE && key < CATALOGUE + ROLES)
        return &arguments->catalogues[key - CATALOGUE];
    return key == ARGP_KEY_ARG  ? &arguments->catalogues[DATA]
           : key == RA          ? &arguments->columns.ra
           : key == DEC         ? &arguments->columns.dec
           : key == WEIGHTS     ? &arguments->columns.weights
           : key == BINS        ? &arguments->bins.text
           : key == COVARIANCE  ? &arguments->covariance
           : key == PLOT        ? &arguments->plot
           : key == SAVE_COUNTS ? &arguments->save_counts
           : key == COUNTS      ? &arguments->counts
           : key == CHECKPOINT  ? &arguments->checkpoint
           : key == VARIANT     ? &arguments->variant
                                : NULL;
}

static error_t parse(int key, char *argument, struct argp_state *state) {
    wtheta_arguments *arguments = state->input;
    const char **text = text_of(arguments, key);
    if (text) {
        if (!*argument)
            argp_error(state, "an argument is empty");
        /* The last would win, where the user means files to be joined or weights multiplied. */
        if (*text && (key == WEIGHTS || (key >= CATALOGUE && key < CATALOGUE + ROLES)))
            argp_error(state, "an option is given twice, with '%s' and '%s'; it takes one %s",
                       *text, argument, key == WEIGHTS ? "column" : "file");
        *text = argument;
        return 0;
    }
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &arguments->common;
        return 0;
    case UNIT:
        if (!degrees_per_unit(argument))
            argp_error(state, "--unit takes deg, rad, arcmin, arcsec, mas or hourangle, not '%s'",
                       argument);
        arguments->columns.unit = argument;
        return 0;
    case BIN_UNIT:
        if (!degrees_per_unit(argument) || degrees_per_unit(argument) == degrees_per_unit("h"))
            argp_error(state, "--bin-unit takes deg, arcmin, arcsec, mas or rad, not '%s'",
                       argument);
        arguments->bins.unit = argument;
        arguments->bins.unit_given = true;
        return 0;
    case PATCHES:
        parse_patches(state, arguments, argument);
        return 0;
    case SEED:
        arguments->seed = (uint64_t)parse_integer(state, "--seed", argument, 0, INT64_MAX);
        return 0;
    case CHECKPOINT_EVERY:
        arguments->interval = parse_seconds(state, argument);
        return 0;
    case ARGP_KEY_END:
        check_together(state, arguments);
        parse_bins(state, &arguments->bins);
        check_paths(state, arguments);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

wtheta_arguments parse_wtheta_arguments(int argc, char **argv) {
    wtheta_arguments arguments = {.bins.unit = "deg", .interval = -1};
    const struct argp parser = {option_table, parse, "DATA --bins BINS", help, common_parsers,
                                NULL,         NULL};
    parse_arguments(&parser, argc, argv, &arguments);
    if (arguments.interval < 0)
        arguments.interval = 300;
    return arguments;
}

/* The files that truewarp writes and reads back. Every input goes to each of their readers. */
#include <unistd.h>

#include "harness.h"
#include "library.h"
#include "team/team.h"
#include "tune/profile.h"
#include "wtheta/checkpoint.h"
#include "wtheta/saved.h"

/* Named as in the samples in tests/data. The real tables would bring in every kernel. */
static const tw_variant edit_variants[] = {
    {"reference", .device = TW_DEVICE_CPU},
    {"portable-lanes", .device = TW_DEVICE_CPU},
    {"portable-diagonals", .device = TW_DEVICE_CPU},
    {"portable-bands", TW_DEVICE_CPU, .parameters = {{"words", {1, 2, 3}}, {"rows", {8}}}}};
static const tw_variant scan_variants[] = {
    {"cuda-naive", .device = TW_DEVICE_CUDA},
    {"cuda-work-efficient", .device = TW_DEVICE_CUDA},
    {"cuda-single-pass", TW_DEVICE_CUDA, .parameters = {{"kib", {8, 16, 32}}}}};
static const tw_operation edit = {"edit", edit_variants, TW_COUNT(edit_variants), .revision = 1};
static const tw_operation scan = {"scan", scan_variants, TW_COUNT(scan_variants), .revision = 1};
static const tw_operation *const operations[] = {&edit, &scan, NULL};

static void read_profile(sample input, tw_device device) {
    tw_tuning tuning = {.operations = operations};
    tw_profile *profile = &tuning.profiles[device == TW_DEVICE_CUDA];
    FILE *file = fmemopen((void *)input.data, input.size, "r");
    if (tw_read_profile(file, operations, device, profile, &tuning.machine)) {
        FILE *copy = fmemopen(NULL, 1 << 14, "w");
        tw_write_profile(copy, &tuning, device);
        fclose(copy);
    } else {
        assert(profile->problem[0]);
    }
    fclose(file);
    tw_drop_corrections(&profile->corrections);
}

/* A run of wtheta with randoms, weights and two patches. */
static double angles[] = {1, 2, 3};
static int32_t labels[] = {0, 1, 1};
static const bins edges = {2, "deg", angles, angles};
static const survey all = {
    {{"data", 3, angles, angles, .weights = angles}, {"randoms", 2, angles, .dec = angles}},
    {labels, labels},
    2};
static wtheta_arguments arguments = {
    .catalogues = {"data", "randoms"}, .patches = 2, .counts = "input"};

/* What a checkpoint asks of the library and of the ranks. Its totals are opaque words. */
tw_status tw_pair_totals_length(tw_context *context, const tw_pair_options *options,
                                int64_t *length) {
    (void)context;
    *length = options->bins;
    return TW_OK;
}

void conclude_quietly(tw_context *context, tw_status status) {
    (void)context;
    assert(status == TW_OK);
}

int team_rank(void) {
    return 0;
}

static void read_counts(void) {
    stored_file saved = read_saved(&arguments, &edges);
    measurement result = begin_measurement(&arguments, &edges, all.patches);
    reuse_saved(&saved, &all, &result);
    free_measurement(&result);
    free_stored(&saved);
}

static void read_checkpoint(void) {
    checkpoint progress = open_checkpoint(&arguments, &edges);
    measurement result = begin_measurement(&arguments, &edges, all.patches);
    resume(NULL, &progress, &all, &result);
    progress.behind = access(arguments.checkpoint, F_OK); /* a new one is written */
    close_checkpoint(&progress, &result);
    free_measurement(&result);
}

int LLVMFuzzerInitialize(void);

/* Only the writers can make seeds with the right digests. */
int LLVMFuzzerInitialize(void) {
    measurement result = begin_measurement(&arguments, &edges, all.patches);
    for (const term *each = result.terms; each < result.terms + TERMS; each++) {
        for (int cell = 0; each->name && cell < (1 + all.patches) * edges.count; cell++) {
            each->counts.pairs[cell] = cell;
            each->counts.weighted[cell] = each->counts.norms[cell / edges.count] = cell + 0.5;
        }
    }
    save_counts("corpus/counts.json", &all, &result);
    free_measurement(&result);
    arguments.checkpoint = "corpus/checkpoint.json";
    unlink(arguments.checkpoint);
    read_checkpoint();
    arguments.checkpoint = "input";
    return 0;
}

void fuzz(sample input) {
    read_profile(input, TW_DEVICE_CPU);
    read_profile(input, TW_DEVICE_CUDA);
    as_file("input", input);
    attempt(read_counts);
    attempt(read_checkpoint);
}

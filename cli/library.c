#include "library.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "failure.h"
#include "team/team.h"

enum { QUIET_CALLS = 5 }; /* work that ends within a blink needs no display */

static struct {
    bool wanted;
    int calls;
    int64_t first, count, total; /* of the call in hand */
} progress = {.count = 1, .total = 1};

/* The cursor goes back to the start of the line, so that a message covers the display. */
static int show_progress(void *user, double fraction) {
    (void)user;
    if (++progress.calls <= QUIET_CALLS)
        return 0;
    const double done = (double)progress.first + (double)progress.count * fraction;
    if (progress.total)
        fprintf(stderr, "truewarp: %3.0f%%\r", 100 * done / (double)progress.total);
    else
        fprintf(stderr, "truewarp: %.0f done\r", done);
    return 0;
}

void begin_part(int64_t first, int64_t count, int64_t total) {
    progress.first = first;
    progress.count = count;
    progress.total = total;
    if (progress.wanted && first > 0) {
        progress.calls = QUIET_CALLS;
        show_progress(NULL, 0);
    }
}

/* A stream of unknown length is taken to be half done, which never costs much more than knowing. */
void begin_batch(tw_context *context, int64_t first, int64_t count, int64_t total) {
    begin_part(first, count, total);
    const int64_t ahead = total ? MAX(total - first - count, 0) : first + count;
    tw_set_work_ahead(context, (double)ahead / (double)MAX(count, 1) / team_size());
}

static void erase_progress(void) {
    if (progress.calls)
        fputs("\r\033[K", stderr);
    progress.calls = 0;
}

void keep_progress_from_results(tw_context *context, const common_options *options) {
    if (!options->output && isatty(STDOUT_FILENO)) {
        progress.wanted = false;
        tw_set_progress(context, NULL, NULL);
    }
}

static int threads_of_rank(const common_options *options) {
    return options->threads || getenv("OMP_NUM_THREADS") ? options->threads : team_threads();
}

/* Counting the GPUs loads the driver, which the first rank of a node can do without. */
static int gpu_of_rank(const common_options *options) {
    if (options->gpu_named || options->device == TW_DEVICE_CPU || team_local_rank() == 0)
        return options->gpu;
    const int count = tw_gpu_count();
    return count ? team_local_rank() % count : 0;
}

tw_context *open_context(const common_options *options) {
    tw_context *context = tw_create();
    if (!context)
        fail("out of memory");
    if (tw_set_threads(context, threads_of_rank(options)) ||
        tw_set_explain(context, options->explain) ||
        tw_set_gpu_memory(context, options->gpu_memory) ||
        tw_set_device(context, options->device, gpu_of_rank(options)))
        fail("%s", tw_message(context));
    progress.wanted = isatty(STDERR_FILENO);
    if (progress.wanted)
        tw_set_progress(context, show_progress, NULL);
    return context;
}

void force_variant(tw_context *context, const char *operation, const char *variant) {
    if (tw_force_variant(context, operation, variant) == TW_OK)
        return;
    fprintf(stderr, "truewarp %s: %s\n", operation, tw_message(context));
    tw_destroy(context);
    exit(EXIT_USAGE);
}

const char *device_name(tw_device device) {
    return device == TW_DEVICE_CUDA ? "cuda" : "cpu";
}

static void list_candidates(tw_context *context, int step) {
    const tw_candidate *candidate;
    for (int i = 0; (candidate = tw_get_candidate(context, step, i)); i++)
        fprintf(stderr, "%-6s   %c %-46s %12.4f %12s  %s\n", "", candidate->chosen ? '*' : ' ',
                candidate->name, 1e3 * candidate->predicted_seconds, "", candidate->bound);
}

static void explain(tw_context *context) {
    double predicted = 0;
    double taken = 0;
    fprintf(stderr, "%-6s %-50s %12s %12s  %-10s  %s\n", "device", "step", "predicted_ms",
            "taken_ms", "bound", "work");
    const tw_step *step;
    for (int i = 0; (step = tw_get_step(context, i)); i++) {
        fprintf(stderr, "%-6s %-50s %12.4f %12.4f  %-10s  %s\n", device_name(step->device),
                step->name, 1e3 * step->predicted_seconds, 1e3 * step->seconds, step->bound,
                step->work);
        predicted += step->predicted_seconds;
        taken += step->seconds;
        list_candidates(context, i);
    }
    fprintf(stderr, "%-6s %-50s %12.4f %12.4f\n", "", "total", 1e3 * predicted, 1e3 * taken);
}

void conclude_quietly(tw_context *context, tw_status status) {
    erase_progress();
    if (status == TW_NO_PATH)
        return;
    if (status != TW_OK)
        fail("%s", tw_message(context));
    if (tw_message(context)[0])
        team_warn(tw_message(context));
}

void conclude(tw_context *context, tw_status status, const common_options *options) {
    conclude_quietly(context, status);
    if (options->explain && team_rank() == 0)
        explain(context);
}

/* truewarp compact */
#include <inttypes.h>
#include <math.h>

#include "arrays.h"
#include "commands.h"
#include "comparison.h"
#include "failure.h"
#include "library.h"

typedef struct {
    array_options array;
    comparison test;
    const char *mask;
    bool indices, partition;
} compact_arguments;

enum { KEEP = 0x200, MASK, INDICES, PARTITION };

static const struct argp_option option_table[] = {
    {"keep", KEEP, "TEST", 0, "<, <=, >, >=, == or != and a number, in quotes (default: '!=0')", 0},
    {"mask", MASK, "FILE", 0, "keep the numbers whose entry in this FILE is not zero", 0},
    {"indices", INDICES, NULL, 0, "print where each number was, from 0, in its place", 0},
    {"partition", PARTITION, NULL, 0, "after those that are kept, print the others", 0},
    {0}};

static const char help[] = "The numbers in FILE that pass a test, in their order. By default, "
                           "zeros are dropped.\v" ARRAY_HELP "\n\nA NaN passes only !=.";

static error_t parse(int key, char *argument, struct argp_state *state) {
    compact_arguments *arguments = state->input;
    if ((key == KEEP || key == MASK) && (arguments->test.bound || arguments->mask))
        argp_error(state, "give one test: one --keep or one --mask");
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &arguments->array;
        return 0;
    case KEEP:
        arguments->test = parse_comparison(state, argument);
        return 0;
    case MASK:
        arguments->mask = parse_path(state, &arguments->array, argument);
        return 0;
    case INDICES:
        arguments->indices = true;
        return 0;
    case PARTITION:
        arguments->partition = true;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

typedef struct {
    number_file operand, mask_file;
    uint8_t *mask;
    void *output;
    number_writer writer;
    spool others; /* of a partition: they wait for the last number that is kept */
} compaction;

static void read_mask(compaction *job) {
    next_companion(&job->mask_file, &job->operand);
    const numbers entries = job->mask_file.part;
    uint8_t *mask = job->mask = resize(job->mask, (size_t)entries.count, 1);
    if (entries.type == TW_INT64) { /* as booleans and text are read */
        for (int64_t i = 0; i < entries.count; i++)
            mask[i] = ((const int64_t *)entries.values)[i] != 0;
        return;
    }
    for (int64_t i = 0; i < entries.count; i++) {
        const long double entry = number_at(entries.values, entries.type, i);
        if (isnan(entry))
            fail("%s, index %" PRId64 ": a NaN in a mask is neither true nor false", entries.source,
                 job->mask_file.first + i);
        mask[i] = entry != 0;
    }
}

static void compact_part(tw_context *context, const compact_arguments *arguments, compaction *job) {
    const numbers *part = &job->operand.part;
    tw_compact_options compact = TW_COMPACT_OPTIONS_INIT;
    compact.partition = arguments->partition;
    if (arguments->test.bound)
        set_comparison(arguments->test, part->type, &compact);
    if (arguments->mask) {
        read_mask(job);
        compact.keep = TW_KEEP_MASK;
        compact.mask = job->mask;
    }

    const size_t size = facts_of(job->writer.type)->size;
    job->output = resize(job->output, (size_t)part->count, size);
    int64_t kept = 0;
    tw_compact_results results = TW_COMPACT_RESULTS_INIT;
    results.kept = &kept;
    results.values = arguments->indices ? NULL : job->output;
    results.indices = arguments->indices ? job->output : NULL;
    begin_computing(context, &arguments->array, &job->operand);
    const tw_status status = tw_compact(context, TW_MEMORY_HOST, part->type, part->count,
                                        part->values, &compact, &results);
    end_computing(context, status, &arguments->array, &job->operand);

    const int64_t count = arguments->partition ? part->count : kept;
    for (int64_t i = 0, first = job->operand.first; results.indices && i < count; i++)
        results.indices[i] += first;
    write_numbers(&job->writer, job->output, kept);
    spool_add_block(&job->others, (char *)job->output + (size_t)kept * size,
                    (size_t)(count - kept) * size);
}

static void write_others(compaction *job) {
    const size_t size = facts_of(job->writer.type)->size;
    job->output = resize(job->output, PART_LENGTH, size);
    for (size_t bytes; (bytes = spool_take(&job->others, job->output, PART_LENGTH * size));)
        write_numbers(&job->writer, job->output, (int64_t)(bytes / size));
}

int compact_command(int argc, char **argv) {
    compact_arguments arguments = {0};
    const struct argp parser = {option_table, parse, NULL, help, array_parsers, NULL, NULL};
    parse_arguments(&parser, argc, argv, &arguments);
    const array_options *options = &arguments.array;
    tw_context *context = open_array_context(options, "compact");
    compaction job = {.operand = open_operand(options, false)};
    if (arguments.mask)
        job.mask_file = open_companion(arguments.mask, options, &job.operand);
    job.writer = (number_writer){options->common.output,
                                 arguments.indices ? TW_INT64 : job.operand.part.type, .total = -1};

    while (numbers_next(&job.operand))
        compact_part(context, &arguments, &job);
    write_others(&job);
    close_numbers(&job.writer);

    spool_free(&job.others);
    free(job.output);
    free(job.mask);
    numbers_close(&job.mask_file);
    numbers_close(&job.operand);
    tw_destroy(context);
    return EXIT_SUCCESS;
}

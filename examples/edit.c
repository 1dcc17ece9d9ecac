/* Edit distances from C: one pair, and then a batch of primers against one sequence.
 *
 *   cc examples/edit.c -Iinclude -Lbuild -ltruewarp -o edit && LD_LIBRARY_PATH=build ./edit */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <truewarp.h>

static tw_status compare_words(tw_context *context) {
    int64_t distance;
    tw_status status = tw_edit(context, "kitten", 6, "sitting", 7, NULL, &distance, NULL, NULL);
    if (status == TW_OK)
        printf("kitten to sitting: %" PRId64 "\n", distance);
    return status;
}

static tw_status find_primers(tw_context *context) {
    const char *sequence = "TTGACAGCTAGCTCAGTCCTAGGTATAATGCTAGC";
    const int64_t sequence_offsets[] = {0, (int64_t)strlen(sequence)};
    const int64_t primer_offsets[] = {0, 8, 16, 24};
    tw_strings primers = {"CTCAGTCC"
                          "GGTATTAT"
                          "CCCCCCCC",
                          primer_offsets, 3};
    tw_strings target = {sequence, sequence_offsets, 1};

    tw_edit_options options = TW_EDIT_OPTIONS_INIT;
    options.mode = TW_EDIT_INFIX;
    options.limit = 2;
    int64_t distances[3];
    int64_t starts[3];
    int64_t ends[3];
    tw_edit_results results = TW_EDIT_RESULTS_INIT;
    results.distances = distances;
    results.starts = starts;
    results.ends = ends;

    tw_status status =
        tw_edit_batch(context, TW_MEMORY_HOST, &primers, &target, &options, &results);
    for (int i = 0; status == TW_OK && i < primers.count; i++) {
        if (distances[i] == TW_OVER_LIMIT)
            printf("primer %d: not found\n", i);
        else
            printf("primer %d: distance %" PRId64 " at [%" PRId64 ", %" PRId64 ")\n", i,
                   distances[i], starts[i], ends[i]);
    }
    return status;
}

int main(void) {
    tw_context *context = tw_create();
    int failed = !context || compare_words(context) != TW_OK || find_primers(context) != TW_OK;
    if (failed)
        fprintf(stderr, "%s\n", tw_message(context));
    tw_destroy(context);
    return failed;
}

/* Compaction, sorting and a scan from C: a day's deposits, largest first, with a running total.
 *
 *   cc examples/primitives.c -Iinclude -Lbuild -ltruewarp -o primitives
 *   LD_LIBRARY_PATH=build ./primitives */
#include <inttypes.h>
#include <stdio.h>
#include <truewarp.h>

enum { COUNT = 7 };

static tw_status rank_deposits(tw_context *context) {
    const int32_t amounts[COUNT] = {40, -15, 250, 0, 40, -90, 75};

    /* Keep what is above zero, and where it was. */
    int64_t kept;
    int32_t deposits[COUNT];
    int64_t rows[COUNT];
    tw_compact_options positive = TW_COMPACT_OPTIONS_INIT;
    positive.keep = TW_KEEP_GREATER;
    positive.value.int32 = 0;
    tw_compact_results results = TW_COMPACT_RESULTS_INIT;
    results.kept = &kept;
    results.values = deposits;
    results.indices = rows;
    tw_status status =
        tw_compact(context, TW_MEMORY_HOST, TW_INT32, COUNT, amounts, &positive, &results);

    /* Sort them in place. Each takes its row with it, and equal ones keep their order. */
    tw_sort_options largest_first = TW_SORT_OPTIONS_INIT;
    largest_first.descending = 1;
    if (status == TW_OK)
        status = tw_sort_pairs(context, TW_MEMORY_HOST, TW_INT32, kept, deposits, deposits,
                               sizeof *rows, rows, rows, &largest_first);

    /* Without options, a scan is the inclusive sum. */
    int32_t totals[COUNT];
    if (status == TW_OK)
        status = tw_scan(context, TW_MEMORY_HOST, TW_INT32, kept, deposits, totals, NULL);

    for (int64_t i = 0; status == TW_OK && i < kept; i++)
        printf("row %" PRId64 ": %" PRId32 ", total %" PRId32 "\n", rows[i], deposits[i],
               totals[i]);
    return status;
}

int main(void) {
    tw_context *context = tw_create();
    int failed = !context || rank_deposits(context) != TW_OK;
    if (failed)
        fprintf(stderr, "%s\n", tw_message(context));
    tw_destroy(context);
    return failed;
}

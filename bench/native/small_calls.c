/* Times small library calls, on a context as it is created, beside the plain loops that a C
 * programmer would write. Prints a row for each: the work, the call's seconds and the loop's. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/random.h"
#include "tune/calibration.h"

enum { COUNT = 1000, CALLS = 200, ROUNDS = 101 };

static tw_context *context;
static int32_t input[COUNT], output[COUNT];
static int64_t result;
static const char *volatile words[] = {"kitten", "sitting"};

static void check(tw_status status) {
    if (status != TW_OK) {
        fprintf(stderr, "small_calls: %s\n", tw_message(context));
        exit(EXIT_FAILURE);
    }
}

static void call_edit(void) {
    check(tw_edit(context, words[0], (int64_t)strlen(words[0]), words[1], (int64_t)strlen(words[1]),
                  NULL, &result, NULL, NULL));
}

static void loop_edit(void) {
    const char *query = words[0];
    const char *target = words[1];
    const int columns = (int)strlen(target);
    int row[COUNT];
    for (int j = 0; j <= columns; j++)
        row[j] = j;
    for (int i = 0; query[i]; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= columns; j++) {
            const int matched = diagonal + (query[i] != target[j - 1]);
            diagonal = row[j];
            row[j] = TW_MIN(matched, TW_MIN(row[j], row[j - 1]) + 1);
        }
    }
    result = row[columns];
}

static void call_scan(void) {
    tw_scan_options options = TW_SCAN_OPTIONS_INIT;
    check(tw_scan(context, TW_MEMORY_HOST, TW_INT32, COUNT, input, output, &options));
}

static void loop_scan(void) {
    int32_t sum = 0;
    for (int i = 0; i < COUNT; i++)
        output[i] = sum += input[i];
}

static void call_compact(void) {
    const tw_compact_results results = {sizeof results, &result, output, NULL};
    check(tw_compact(context, TW_MEMORY_HOST, TW_INT32, COUNT, input, NULL, &results));
}

static void loop_compact(void) {
    int kept = 0;
    for (int i = 0; i < COUNT; i++) {
        output[kept] = input[i];
        kept += input[i] != 0;
    }
    result = kept;
}

static void call_sort(void) {
    check(tw_sort(context, TW_MEMORY_HOST, TW_INT32, COUNT, input, output, NULL));
}

static int by_value(const void *a, const void *b) {
    return (*(const int32_t *)a > *(const int32_t *)b) -
           (*(const int32_t *)a < *(const int32_t *)b);
}

static void loop_sort(void) {
    qsort(memcpy(output, input, sizeof input), COUNT, sizeof *output, by_value);
}

static uint64_t answer_of(void (*work)(void)) {
    memset(output, 0, sizeof output);
    result = 0;
    work();
    uint64_t answer = (uint64_t)result;
    for (int i = 0; i < (result ? result : COUNT); i++)
        answer = 31 * answer + (uint32_t)output[i];
    return answer;
}

static void compare(const char *name, void (*call)(void), void (*loop)(void)) {
    void (*volatile works[])(void) = {call, loop};
    double seconds[2][ROUNDS];
    if (answer_of(call) != answer_of(loop)) {
        fprintf(stderr, "small_calls: the answers differ for: %s\n", name);
        exit(EXIT_FAILURE);
    }
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        const double began = tw_now();
        for (int i = 0; i < CALLS; i++)
            works[turn % 2]();
        seconds[turn % 2][turn / 2] = (tw_now() - began) / CALLS;
    }
    printf("%s\t%g\t%g\n", name, tw_median(seconds[0], ROUNDS), tw_median(seconds[1], ROUNDS));
}

int main(void) {
    if (!(context = tw_create()))
        return EXIT_FAILURE;
    uint64_t random = 1;
    for (int i = 0; i < COUNT; i++)
        input[i] = tw_random_below(&random, 2) * tw_random_below(&random, 1000000);
    compare("The distance of kitten to sitting", call_edit, loop_edit);
    compare("Scan of 1,000 int32", call_scan, loop_scan);
    compare("Compaction of 1,000 int32", call_compact, loop_compact);
    compare("Sort of 1,000 int32", call_sort, loop_sort);
    tw_destroy(context);
    return EXIT_SUCCESS;
}

/* Search from C: the nearest words to misspellings, and then a primer's sites on both strands.
 *
 *   cc examples/search.c -Iinclude -Lbuild -ltruewarp && LD_LIBRARY_PATH=build ./a.out */
#include <inttypes.h>
#include <stdio.h>
#include <truewarp.h>

static void print_string(const tw_strings *strings, int64_t index, const char *after) {
    const int64_t start = strings->offsets[index];
    printf("%.*s%s", (int)(strings->offsets[index + 1] - start),
           (const char *)strings->symbols + start, after);
}

/* Hits come a block at a time. Returning non-zero would cancel the search. */
static int print_words(void *user, const tw_hits *hits) {
    const tw_strings *sides = user;
    for (int64_t i = 0; i < hits->count; i++) {
        print_string(&sides[0], hits->queries[i], " is near ");
        print_string(&sides[1], hits->targets[i], "\n");
    }
    return 0;
}

static tw_status correct_words(tw_context *context) {
    tw_strings sides[] = {{"wrodcaft", (const int64_t[]){0, 4, 8}, 2},
                          {"cartcastwordworld", (const int64_t[]){0, 4, 8, 12, 17}, 4}};
    tw_search_options options = TW_SEARCH_OPTIONS_INIT;
    options.best = 1;
    options.swaps = 1;
    return tw_search(context, TW_MEMORY_HOST, &sides[0], &sides[1], &options, print_words, sides);
}

static int print_sites(void *user, const tw_hits *hits) {
    (void)user;
    for (int64_t i = 0; i < hits->count; i++) {
        printf("strand %c at [%" PRId64 ", %" PRId64 "): ", hits->reversed[i] ? '-' : '+',
               hits->starts[i], hits->ends[i]);
        print_string(&hits->cigars, i, "\n");
    }
    return 0;
}

static tw_status find_primer(tw_context *context) {
    const tw_strings primer = {"CTCAGYCC", (const int64_t[]){0, 8}, 1};
    const tw_strings genome = {"TTGACTCTGTCCTAGGTAGGGCGAGCTAGC", (const int64_t[]){0, 30}, 1};
    tw_search_options options = TW_SEARCH_OPTIONS_INIT;
    options.mode = TW_EDIT_INFIX;
    options.limit = 1;
    options.iupac = options.both_strands = options.cigars = 1;
    return tw_search(context, TW_MEMORY_HOST, &primer, &genome, &options, print_sites, NULL);
}

int main(void) {
    tw_context *context = tw_create();
    int failed = !context || correct_words(context) != TW_OK || find_primer(context) != TW_OK;
    if (failed)
        fprintf(stderr, "%s\n", tw_message(context));
    tw_destroy(context);
    return failed;
}

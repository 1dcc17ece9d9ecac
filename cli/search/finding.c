/* The library joins only a whole list with itself, so a share of a self-join is made of ordinary
 * searches. */
#include "search/finding.h"

#include "failure.h"
#include "library.h"

typedef enum { MEET_ALL, MEET_OTHERS, MEET_LATER } meeting;

/* One call of the library. Its targets are those of the search without a gap. */
typedef struct {
    const share *part;
    tw_strings targets; /* none, for the share's own queries */
    int64_t gap_start, gap_length;
    meeting meets;
    void (*take)(void *user, const hit *found);
    void *user;
} call;

static int take_block(void *user, const tw_hits *hits) {
    const call *search = user;
    for (int64_t i = 0; i < hits->count; i++) {
        const int64_t target = hits->targets[i];
        const hit found = {.query = search->part->first + hits->queries[i],
                           .target = target + (target < search->gap_start ? 0 : search->gap_length),
                           .distance = hits->distances[i],
                           .reversed = hits->reversed[i],
                           .start = hits->starts ? hits->starts[i] : 0,
                           .end = hits->ends ? hits->ends[i] : 0,
                           .cigars = &hits->cigars,
                           .cigar = i};
        if (search->meets == MEET_ALL || found.target > found.query ||
            (search->meets == MEET_OTHERS && found.target != found.query))
            search->take(search->user, &found);
    }
    return 0;
}

static void run(call search, const tw_search_options *options) {
    const share *part = search.part;
    const tw_status status =
        tw_search(part->context, TW_MEMORY_HOST, &part->queries,
                  search.targets.count ? &search.targets : NULL, options, take_block, &search);
    conclude(part->context, status, &part->both->options->common);
}

/* Hits that wait for those of another call. */
typedef struct {
    buffer hits;
    records cigars;
} hoard;

static void keep(void *user, const hit *found) {
    hoard *kept = user;
    if (found->cigars->count) {
        const int64_t *offsets = found->cigars->offsets + found->cigar;
        buffer_append(&kept->cigars.symbols, (const char *)found->cigars->symbols + offsets[0],
                      (size_t)(offsets[1] - offsets[0]));
        records_end(&kept->cigars);
    }
    hit copy = *found;
    copy.cigar = kept->cigars.count - 1;
    buffer_append(&kept->hits, &copy, sizeof copy);
}

static int compare_ranks(const void *first, const void *second) {
    const hit *a = first;
    const hit *b = second;
    const int64_t steps[] = {a->query - b->query, a->distance - b->distance, a->target - b->target,
                             a->reversed - b->reversed, a->end - b->end};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
        if (steps[i])
            return steps[i] < 0 ? -1 : 1;
    return 0;
}

static void take_nearest(hoard *kept, const tw_search_options *options, const call *to) {
    const tw_strings cigars = records_strings(&kept->cigars);
    hit *hits = (hit *)kept->hits.data;
    const int64_t count = (int64_t)(kept->hits.size / sizeof *hits);
    qsort(hits, (size_t)count, sizeof *hits, compare_ranks);
    for (int64_t i = 0, nearest = 0; i < count; i++) {
        if (hits[i].query != hits[nearest].query)
            nearest = i;
        hits[i].cigars = &cigars;
        if ((!options->best || hits[i].distance == hits[nearest].distance) &&
            (!options->top || i - nearest < options->top))
            to->take(to->user, &hits[i]);
    }
}

/* A copy of all the strings but the share's. */
static records copy_others(const share *part) {
    const tw_strings all = records_strings(queries_of(part->both));
    const size_t size = part->both->symbols == TW_SYMBOLS_BYTES ? 1 : sizeof(uint32_t);
    records others = records_create(NULL);
    for (int64_t i = 0; i < all.count; i++) {
        if (i >= part->first && i < part->first + part->queries.count)
            continue;
        buffer_append(&others.symbols, (const char *)all.symbols + all.offsets[i] * size,
                      (size_t)(all.offsets[i + 1] - all.offsets[i]) * size);
        records_end_at(&others, (int64_t)(others.symbols.size / size));
    }
    return others;
}

/* A query would be its own nearest target, and hide the others. So the share is joined with itself
 * and searched among the rest, and the nearest of both are kept. */
static void find_nearest_others(const call *whole, const tw_search_options *options) {
    const share *part = whole->part;
    hoard kept = {.cigars = records_create(NULL)};
    buffer_reserve(&kept.hits, 0);
    records others = copy_others(part);
    run((call){part, .gap_length = part->first, .take = keep, .user = &kept}, options);
    run((call){part, records_strings(&others), part->first, part->queries.count, MEET_ALL, keep,
               &kept},
        options);
    take_nearest(&kept, options, whole);
    records_free(&others);
    records_free(&kept.cigars);
    free(kept.hits.data);
}

void find_hits(const share *part, const tw_search_options *options,
               void (*take)(void *user, const hit *found), void *user) {
    call search = {part, records_strings(targets_of(part->both)), .take = take, .user = user};
    if (part->both->count == 2) {
        run(search, options);
    } else if (part->queries.count == search.targets.count) {
        search.targets.count = 0;
        run(search, options);
    } else if (options->top || options->best) {
        find_nearest_others(&search, options);
    } else if (options->mode != TW_EDIT_GLOBAL) {
        search.meets = MEET_OTHERS;
        run(search, options);
    } else {
        search.meets = MEET_LATER;
        search.gap_length = part->first;
        search.targets.offsets += part->first;
        search.targets.count -= part->first;
        run(search, options);
    }
}

/* Prepares the symbols of a job: adds the reverse strand, and numbers 32-bit symbols from 0, which
 * makes bytes of most text. */
#include <string.h>

#include "search/statistics.h"

static tw_status add_reverse_strand(tw_workshop *workshop, tw_search_job *job) {
    static const char codes[] = "ACGTURYKMBVDH";
    static const char partners[] = "TGCAAYRMKVBHD";
    uint8_t complements[256];
    for (int symbol = 0; symbol < 256; symbol++)
        complements[symbol] = (uint8_t)symbol;
    for (int i = 0; codes[i]; i++) {
        complements[(int)codes[i]] = (uint8_t)partners[i];
        complements[codes[i] | 0x20] = (uint8_t)(partners[i] | 0x20);
    }
    const tw_edit_side *queries = &job->queries;
    uint8_t *both;
    TW_TRY(tw_take_host(workshop, 2 * (size_t)queries->total, &both));
    memcpy(both, queries->symbols, (size_t)queries->total);
    uint8_t *out = both + queries->total;
    for (int64_t query = 0; query < queries->count; query++)
        for (int64_t i = tw_side_place(queries, query + 1), first = tw_side_place(queries, query);
             i > first; i--)
            *out++ = complements[both[i - 1]];
    job->corpus.host.queries = both;
    job->corpus.host.query_bytes *= 2;
    return TW_OK;
}

/* An open hash table. Symbols that no query has share the number 0, which also marks a free slot.
 */
typedef struct {
    struct entry {
        uint32_t symbol, number;
    } * entries;
    int bits;
    uint32_t count;
} numbering;

static inline struct entry *find(const numbering *table, uint32_t symbol) {
    uint64_t slot = symbol * UINT64_C(0x9E3779B97F4A7C15) >> (64 - table->bits);
    while (table->entries[slot].number && table->entries[slot].symbol != symbol)
        slot = (slot + 1) & ((UINT64_C(1) << table->bits) - 1);
    return &table->entries[slot];
}

/* Returns false if the table gets too full. */
static bool number_all(numbering *table, const tw_edit_side *queries) {
    memset(table->entries, 0, sizeof *table->entries << table->bits);
    table->count = 1;
    for (int64_t i = 0; i < queries->total; i++) {
        const uint32_t symbol = ((const uint32_t *)queries->symbols)[i];
        struct entry *entry = find(table, symbol);
        if (!entry->number)
            *entry = (struct entry){symbol, table->count++};
        if (table->count >> (table->bits - 2))
            return false;
    }
    return true;
}

static tw_status renumber(tw_workshop *workshop, const numbering *table, const tw_edit_side *side,
                          int32_t size, const uint8_t **symbols) {
    void *numbers;
    TW_TRY(tw_take_host(workshop, (size_t)(side->total * size), &numbers));
#pragma omp parallel for num_threads(tw_loop_threads(workshop->context, 4 * (double)side->total))
    for (int64_t i = 0; i < side->total; i++)
        tw_search_write(numbers, size, i,
                        (int32_t)find(table, ((const uint32_t *)side->symbols)[i])->number);
    *symbols = numbers;
    return TW_OK;
}

static tw_status number_symbols(tw_workshop *workshop, tw_search_job *job) {
    const tw_workshop_mark mark = tw_mark_workshop(workshop);
    numbering table = {.bits = 9};
    do {
        tw_release_since(workshop, mark);
        if ((table.bits += 3) > 30)
            return TW_FAIL(job->context, TW_ERROR_LIMIT,
                           "the queries have over 2^28 different symbols");
        TW_TRY(tw_take_host(workshop, sizeof *table.entries << table.bits, &table.entries));
    } while (!number_all(&table, &job->queries));
    tw_edit_job *host = &job->corpus.host;
    job->symbol_count = (int32_t)table.count;
    host->symbol_size = table.count <= 256 ? 1 : 4;
    TW_TRY(renumber(workshop, &table, &job->queries, host->symbol_size, &host->queries));
    host->targets = host->queries;
    if (job->targets.symbols == job->queries.symbols && job->targets.total == job->queries.total)
        return TW_OK;
    return renumber(workshop, &table, &job->targets, host->symbol_size, &host->targets);
}

tw_status tw_search_prepare_symbols(tw_workshop *workshop, tw_search_job *job) {
    tw_edit_job *host = &job->corpus.host;
    host->queries = job->queries.symbols;
    host->targets = job->targets.symbols;
    if (host->symbol_size == 4)
        TW_TRY(number_symbols(workshop, job));
    host->query_bytes = job->queries.total * host->symbol_size;
    host->target_bytes = job->targets.total * host->symbol_size;
    if (job->options.both_strands)
        TW_TRY(add_reverse_strand(workshop, job));
    tw_edit_survey_corpus(job->context, &job->corpus);
    if (host->symbol_size == 1) {
        job->symbol_count = 0;
        for (int word = 0; word < TW_COUNT(job->corpus.seen.words); word++)
            job->symbol_count += tw_popcount(job->corpus.seen.words[word]);
    }
    tw_search_take_statistics(job);
    return TW_OK;
}

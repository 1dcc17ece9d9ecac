#include "search/cpu/table.h"

#include "edit/iupac.h"

static bool occurs(const tw_search_job *job, uint32_t symbol) {
    return job->corpus.seen.words[symbol / 32] >> symbol % 32 & 1;
}

static tw_u32v *clear_row(const tw_search_table *table, uint32_t start) {
    for (int32_t word = 0; word < table->words; word++)
        table->rows[start + word] = tw_splat(~0U);
    return table->rows + start;
}

static uint32_t add_row(tw_search_table *table, uint32_t symbol) {
    table->present[table->present_count++] = symbol;
    return table->own_starts[symbol] = (uint32_t)(table->present_count * table->words);
}

TW_ALWAYS_INLINE void scatter(tw_search_table *table, const tw_search_group *group,
                              const uint8_t *const *texts, int32_t size) {
    uint32_t *words = (uint32_t *)table->rows;
    for (int32_t lane = 0; lane < group->lanes; lane++) {
        const uint32_t first_bit = (uint32_t)(lane * group->bits);
        for (uint32_t column = 0, columns = (uint32_t)table->columns[lane]; column < columns;
             column++) {
            const uint32_t symbol = tw_symbol_at(texts[lane], size, column);
            uint32_t start = table->own_starts[symbol];
            if (!start)
                clear_row(table, start = add_row(table, symbol));
            words[(start + column / 32) * TW_LANES + first_bit / 32] &=
                ~(1U << (first_bit + column) % 32);
        }
    }
}

static void compare(const tw_search_job *job, tw_search_table *table, const tw_search_group *group,
                    const uint8_t *const *texts) {
    uint8_t symbols[TW_SEARCH_FEW_SYMBOLS];
    int count = 0;
    for (int word = 0; word < TW_COUNT(job->corpus.seen.words); word++)
        for (uint32_t left = job->corpus.seen.words[word]; left; left &= left - 1)
            add_row(table, symbols[count++] = (uint8_t)(32 * word + __builtin_ctz(left)));
    const uint8_t *end = job->corpus.host.targets + job->corpus.host.target_bytes;
    const size_t stride = (size_t)table->words * TW_LANES;
    uint32_t *out = (uint32_t *)table->rows + stride;
    for (int32_t column = 0; column < 32 * table->words; column += 32) {
        for (int32_t lane = 0; lane < TW_LANES; lane++, out++) {
            const int32_t width = lane < group->lanes ? table->columns[lane] - column : 0;
            uint8_t window[32] = {0};
            if (width > 0 && end - (texts[lane] + column) >= 32)
                memcpy(window, texts[lane] + column, 32);
            else if (width > 0)
                memcpy(window, texts[lane] + column, (size_t)width);
            for (int i = 0; i < count; i++)
                out[i * stride] = tw_bytes_differing(window, symbols[i]) | ~tw_low_bits(width);
        }
    }
}

/* A code differs where all the symbols that it matches do. */
static void add_iupac_rows(const tw_search_job *job, tw_search_table *table) {
    int32_t rows = table->present_count;
    for (uint32_t code = 0; code < 256; code++) {
        if (!occurs(job, code))
            continue;
        tw_u32v *row =
            clear_row(table, table->iupac_starts[code] = (uint32_t)(++rows * table->words));
        for (int32_t i = 0; i < table->present_count; i++) {
            const tw_u32v *own = table->rows + table->own_starts[table->present[i]];
            for (int32_t word = 0;
                 tw_symbols_match(true, code, table->present[i]) && word < table->words; word++)
                row[word] &= own[word];
        }
    }
}

void TW_SIMD_NAME(tw_search_build_table)(const tw_search_problem *problem,
                                         const tw_search_group *group, tw_search_table *table) {
    const tw_search_job *job = problem->job;
    const tw_edit_job *host = &job->corpus.host;
    const uint8_t *texts[TW_SEARCH_MOST_LANES];
    table->words = 1;
    for (int32_t lane = 0; lane < group->lanes; lane++) {
        const tw_search_piece *piece = &job->pieces[group->first + lane];
        const int32_t lead = table->leads[lane] =
            tw_search_lead(piece, problem->max_rows, problem->max_bound);
        table->columns[lane] = lead + piece->length;
        table->words = TW_MAX(table->words, TW_CEIL_DIV(table->columns[lane], 32));
        texts[lane] =
            host->targets + (tw_side_place(&job->targets, piece->target) + piece->column - lead) *
                                host->symbol_size;
        __builtin_prefetch(texts[lane]);
    }
    while (table->present_count)
        table->own_starts[table->present[--table->present_count]] = 0;
    clear_row(table, 0);
    if (host->symbol_size == 4)
        scatter(table, group, texts, 4);
    else if (job->symbol_count > TW_SEARCH_FEW_SYMBOLS || group->bits < 32)
        scatter(table, group, texts, 1);
    else
        compare(job, table, group, texts);
    if (host->iupac)
        add_iupac_rows(job, table);
    table->start_of = host->iupac ? table->iupac_starts : table->own_starts;
}

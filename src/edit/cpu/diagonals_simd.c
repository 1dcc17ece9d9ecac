/* Similar pairs, or a low limit: a lane owns a pair, and its one word slides down 32 diagonals, a
 * row for each column (Hyyro, 2003). That decides every distance up to 31, in a time that does not
 * depend on the rows. The other pairs are left to the lanes or the bands kernel.
 *
 * The step is that of edit/myers.h, with the word shifted up in place of its deltas shifted down.
 * Rows above the matrix fall by one each, which holds whatever their symbols are. The score is kept
 * along the diagonal that ends the matrix, where it never falls. */
#include "edit/cpu/group.h"
#include "edit/cpu/leftovers.h"
#include "edit/myers.h"
#include "edit/variants.h"

enum { WIDTH = TW_EDIT_TILE_COLUMNS, REACH = TW_EDIT_DIAGONALS_REACH };

typedef struct {
    tw_u32v rising, falling;
    tw_u32v goal;  /* the bit of the last diagonal */
    tw_u32v score; /* on it */
    tw_u32v window[TW_EDIT_MAX_PLANES], coming[TW_EDIT_MAX_PLANES]; /* the rows, and the next 32 */
    tw_u32v text[TW_EDIT_MAX_PLANES];
    tw_u32v in_text; /* the columns that a lane still has */
    int groups_to_skip;
} workspace;

TW_ALWAYS_INLINE void slide(workspace *restrict state, int planes, int columns) {
    tw_u32v rising = state->rising;
    tw_u32v falling = state->falling;
    tw_u32v costly_columns = {0};
    tw_u32v column_bit = tw_splat(1);
    for (int column = 0; column < columns; column++, column_bit += column_bit) {
        tw_u32v differs = {0};
        for (int plane = 0; plane < planes; plane++) {
            tw_u32v bit = (tw_u32v)((state->text[plane] & column_bit) == column_bit);
            differs = TW_LOGIC(TW_DIFFERS, differs, state->window[plane], bit);
            state->window[plane] = state->window[plane] >> 1 | state->coming[plane] << 31;
            state->coming[plane] >>= 1;
        }
        tw_u32v sum = rising + TW_RISING_MATCH(rising, differs);
        tw_u32v minus_above = TW_LOGIC(TW_MINUS_ABOVE, sum, rising, differs);
        tw_u32v costly = TW_LOGIC(TW_COSTLY, differs, minus_above, falling);
        tw_u32v plus = TW_LOGIC(TW_PLUS, falling, costly, rising);
        tw_u32v minus = tw_and_not(rising, costly);
        tw_u32v costly_below = costly >> 1 | 1U << 31;
        rising = TW_LOGIC(TW_RISING, minus, costly_below, plus);
        falling = TW_FALLING(plus, costly_below);
        costly_columns |= (tw_u32v)((costly & state->goal) == state->goal) & column_bit;
    }
    state->rising = rising;
    state->falling = falling;
    for (int lane = 0; lane < TW_LANES; lane++)
        state->score[lane] += (uint32_t)tw_popcount(costly_columns[lane] & state->in_text[lane]);
}

static void slide_any(workspace *state, int planes, int columns) {
    if (planes == 2)
        slide(state, 2, columns);
    else if (planes == 3)
        slide(state, 3, columns);
    else
        slide(state, planes, columns);
}

/* Sets a lane at column 0. Returns its highest diagonal, which is that of bit 0. */
static int32_t enter_pair(workspace *state, int lane, const tw_edit_pair *pair) {
    int32_t surplus = TW_MIN(pair->n - pair->m, REACH + 1);
    int32_t slack = TW_MAX(REACH - surplus, 0) / 2;
    int32_t high = surplus + slack;
    state->falling[lane] = tw_low_bits(high);
    state->rising[lane] = ~tw_low_bits(high);
    state->goal[lane] = 1U << slack;
    state->score[lane] = (uint32_t)surplus;
    return high;
}

/* Returns how many pairs it decided. */
static int run_group(const tw_edit_kernel *kernel, workspace *state, const tw_edit_group *group,
                     const tw_edit_group *next) {
    const tw_edit_pair *pairs = group->pairs;
    const int lanes = group->count;
    tw_edit_places highs = {0};
    tw_edit_places most = {0};
    for (int lane = 0; lane < lanes; lane++) {
        highs[lane] = enter_pair(state, lane, &pairs[lane]);
        most[lane] = TW_MIN(pairs[lane].limit, REACH);
    }
    TW_SIMD_NAME(tw_edit_pack_group)
    (kernel, group, next, TW_EDIT_PATTERNS, -highs, state->window, 1);

    for (int32_t column = 0; column < group->columns; column += WIDTH) {
        const tw_edit_places left = group->strings[TW_EDIT_TEXTS].lengths - column;
        const tw_u32v open = (tw_u32v)((left > 0) & ((tw_edit_places)state->score <= most));
        uint32_t any_open = 0;
        for (int lane = 0; lane < TW_LANES; lane++)
            any_open |= open[lane];
        if (!any_open)
            break;
        state->in_text =
            open & ((tw_u32v)(left >= WIDTH) | ((tw_splat(1) << ((tw_u32v)left & 31)) - 1));
        tw_edit_pack_columns(kernel, group, next, column, state->text);
        TW_SIMD_NAME(tw_edit_pack_group)
        (kernel, group, next, TW_EDIT_PATTERNS, column + WIDTH - highs, state->coming, 1);
        slide_any(state, kernel->alphabet.planes, TW_MIN(WIDTH, group->columns - column));
        if (!tw_edit_report_column(kernel, group, column))
            return 0;
    }

    int decided = 0;
    for (int lane = 0; lane < lanes; lane++) {
        int32_t score = (int32_t)state->score[lane];
        if (score <= REACH || pairs[lane].limit <= REACH) {
            tw_edit_decide(kernel, group, lane, score, 0);
            decided++;
        }
    }
    return decided;
}

static void run_groups(const void *kernel, void *scratch, int64_t first, int64_t end) {
    workspace *state = scratch;
    tw_edit_group groups[2];
    for (int64_t number = first, loaded = -1; number < end; number++) {
        if (state->groups_to_skip) {
            state->groups_to_skip--;
            continue;
        }
        tw_edit_group *group = &groups[number & 1];
        if (loaded != number)
            tw_edit_load_group(kernel, number, group);
        loaded = number + 1;
        tw_edit_load_group(kernel, loaded, &groups[loaded & 1]);
        /* Where nothing is decided, the batch is only sampled, so that trying costs little. */
        if (!run_group(kernel, state, group, &groups[loaded & 1]))
            state->groups_to_skip = 7;
    }
}

tw_status TW_SIMD_NAME(tw_edit_run_diagonals)(tw_context *context, const void *untyped,
                                              const tw_plan *plan) {
    const tw_edit_problem *problem = untyped;
    tw_edit_kernel kernel = tw_edit_kernel_for(context, problem, 1);
    tw_loop loop =
        tw_planned_loop(plan, TW_CEIL_DIV(problem->pairs, TW_LANES), run_groups, &kernel);
    loop.scratch_bytes = sizeof(workspace);
    return tw_edit_run_with_leftovers(context, problem, plan, &loop, &kernel.decided,
                                      tw_edit_finish_leftovers);
}

#include "viterbi/pieces/seams.h"

#include <stdlib.h>

#include "viterbi/pieces/round.h"
#include "viterbi/pieces/scan.h"

/* Mending in one direction. A piece leans on its neighbour upstream, and is stale if they disagree.
 */
typedef struct {
    const tw_decoding *decoding;
    tw_piece *pieces;
    int64_t count;
    int direction; /* 1 for values, -1 for states */
    bool *stale, *chosen;
} mending;

typedef struct {
    int64_t stale;
    int64_t sequences; /* that have any */
    int64_t suspects;  /* the pieces that are stale, or downstream of one that is */
    const tw_piece *longest;
} survey;

static bool leans(const mending *m, int64_t i) {
    return m->direction > 0 ? tw_follows(&m->pieces[i])
                            : i + 1 < m->count && tw_follows(&m->pieces[i + 1]);
}

static bool disagrees(const mending *m, const tw_piece *piece) {
    if (m->direction < 0)
        return piece->last != piece[1].before;
    const double *given = tw_last_vector(m->decoding, piece - 1);
    for (int state = 0; state < m->decoding->job->scores.states; state++)
        if (piece->vectors[state] != given[state])
            return true;
    return false;
}

/* Only the seams of the pieces that were last chosen can have changed. */
static void find_stale(const mending *m) {
    for (int64_t i = 0; i < m->count; i++)
        if (leans(m, i) && (m->chosen[i] || m->chosen[i - m->direction]))
            m->stale[i] = disagrees(m, &m->pieces[i]);
}

typedef enum { ALL_STALE, FIRST_STALE, SUSPECTS } choice;

static survey choose(const mending *m, choice which) {
    survey found = {0};
    bool downstream = false;
    for (int64_t n = 0; n < m->count; n++) {
        const int64_t i = m->direction > 0 ? n : m->count - 1 - n;
        downstream &= leans(m, i);
        m->chosen[i] = which == SUSPECTS ? m->stale[i] || downstream
                                         : m->stale[i] && (which == ALL_STALE || !downstream);
        found.sequences += m->stale[i] && !downstream;
        downstream |= m->stale[i];
        found.stale += m->stale[i];
        found.suspects += downstream;
        if (downstream && (!found.longest || m->pieces[i].to > found.longest->to))
            found.longest = &m->pieces[i];
    }
    return found;
}

/* Returns how many pieces were chosen. */
static int64_t take_from_upstream(const mending *m) {
    const size_t bytes = (size_t)m->decoding->job->scores.states * sizeof(double);
    int64_t taken = 0;
    for (int64_t i = 0; i < m->count; i++) {
        tw_piece *piece = &m->pieces[i];
        if (!m->chosen[i])
            continue;
        taken++;
        if (tw_follows(piece))
            tw_resume(piece);
        if (m->direction > 0)
            memcpy(piece->vectors, tw_last_vector(m->decoding, piece - 1), bytes);
        else
            tw_close_at(piece, piece[1].before);
    }
    return taken;
}

/* Mending the first stale piece of each sequence is sure to last, while the others may be mended in
 * vain. So all are taken only if the last round's gain, repeated, would cost little more. */
static bool all_pay(const mending *m, survey found, int64_t stale_before) {
    const double all = tw_round_seconds(m->decoding, found.longest, (double)found.stale);
    const double first = tw_round_seconds(m->decoding, found.longest, (double)found.sequences);
    const double gain = (double)TW_CLAMP(stale_before - found.stale, found.sequences, found.stale);
    return all / gain < 2 * first / (double)found.sequences;
}

/* Where paths never merge, rounds gain a piece each. A scan takes over once they have cost a good
 * part of what it will. */
static tw_status mend(const mending *m) {
    const tw_decoding *decoding = m->decoding;
    const double surveying = (double)m->count * 50 / decoding->machine->cpu.hertz;
    memset(m->stale, false, (size_t)m->count);
    memset(m->chosen, true, (size_t)m->count);
    double spent = 0;
    for (int64_t stale_before = INT64_MAX;;) {
        find_stale(m);
        const survey found = choose(m, ALL_STALE);
        if (!found.stale)
            return TW_OK;
        const double suspects = (double)found.suspects;
        const double sequences = (double)found.sequences;
        const double round = tw_round_seconds(decoding, found.longest, sequences) + surveying;
        const double scan = tw_scan_seconds(decoding, found.longest, suspects);
        if (spent > scan / 2 && scan < suspects / sequences * round) {
            choose(m, SUSPECTS);
            TW_TRY(tw_scan_pieces(decoding, m->pieces, m->chosen, m->count, m->direction));
            spent = 0;
        } else {
            if (!all_pay(m, found, stale_before))
                choose(m, FIRST_STALE);
            spent += tw_round_seconds(decoding, found.longest, (double)take_from_upstream(m)) +
                     surveying;
        }
        stale_before = found.stale;
        TW_TRY(tw_run_round(decoding, m->pieces, m->chosen, m->count));
    }
}

tw_status tw_decode_pieces(const tw_decoding *decoding, tw_piece *pieces, int64_t count) {
    TW_TRY(tw_run_round(decoding, pieces, NULL, count));
    /* Whole sequences have no seams. */
    while (count && !pieces[count - 1].vectors)
        count--;
    for (; count && !pieces->vectors; count--)
        pieces++;
    if (!count)
        return TW_OK;
    bool *marks = malloc(2 * (size_t)count);
    if (!marks)
        return TW_OUT_OF_MEMORY(decoding->context);
    tw_status status = mend(&(mending){decoding, pieces, count, 1, marks, marks + count});
    if (status == TW_OK)
        status = mend(&(mending){decoding, pieces, count, -1, marks, marks + count});
    free(marks);
    return status;
}

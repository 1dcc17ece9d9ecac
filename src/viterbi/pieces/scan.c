#include "viterbi/pieces/scan.h"

#include <stdlib.h>

#include "viterbi/pieces/round.h"

/* What passes from piece to piece, and the probes of as many pieces as run at once. */
typedef struct {
    const tw_decoding *decoding;
    int states, direction;
    double *vector;
    int state;
    tw_piece *probes;
    double *vectors;
} scan;

/* Probes take a share of the budget, and the trellis has the rest. */
static double probe_budget(const tw_decoding *decoding) {
    return fmin(decoding->budget / 4, 0x1p26);
}

static double pieces_at_once(const tw_decoding *decoding) {
    const double states = decoding->job->scores.states;
    return floor(probe_budget(decoding) /
                 (2 * states * (sizeof(tw_piece) + states * sizeof(double))));
}

static tw_decoding beside_probes(const tw_decoding *decoding) {
    tw_decoding probing = *decoding;
    probing.budget -= probe_budget(decoding);
    return probing;
}

double tw_scan_seconds(const tw_decoding *decoding, const tw_piece *like, double count) {
    const double at_once = fmin(pieces_at_once(decoding), count);
    if (at_once < 1)
        return INFINITY;
    const tw_decoding probing = beside_probes(decoding);
    const double states = decoding->job->scores.states;
    const double on_host = count * states * (100 + 10 * states) / decoding->machine->cpu.hertz;
    return count / at_once * tw_round_seconds(&probing, like, at_once * states) + on_host +
           tw_round_seconds(decoding, like, count);
}

static void make_probes(const scan *s, const tw_piece *piece, int64_t slot) {
    for (int state = 0; state < s->states; state++) {
        tw_piece *probe = &s->probes[slot * s->states + state];
        *probe = *piece;
        probe->vectors = s->vectors + (slot * s->states + state) * 2 * s->states;
        probe->kept = false;
        if (tw_follows(probe))
            tw_resume(probe);
        tw_close_at(probe, s->direction > 0 ? TW_NO_TRACE : state);
        for (int other = 0; other < s->states; other++)
            probe->vectors[other] = s->direction < 0 ? piece->vectors[other]
                                    : other == state ? 0
                                                     : 3 * tw_floor(s->decoding->narrow);
    }
}

/* Hands a piece the vector, and carries that across it. Returns whether it had another. */
static bool pass_vector(const scan *s, tw_piece *piece, const tw_piece *probes) {
    double *given = piece->vectors;
    bool changed = false;
    double highest = -INFINITY;
    for (int state = 0; state < s->states; state++) {
        changed |= given[state] != s->vector[state];
        given[state] = s->vector[state];
        s->vector[state] = 3 * tw_floor(s->decoding->narrow);
        highest = fmax(highest, given[state] + probes[state].drift);
    }
    for (int from = 0; from < s->states; from++) {
        const double behind = given[from] + probes[from].drift - highest;
        const double *reached = tw_last_vector(s->decoding, &probes[from]);
        for (int to = 0; to < s->states; to++)
            s->vector[to] = TW_MAX(s->vector[to], behind + reached[to]);
    }
    return changed;
}

static bool pass_state(scan *s, tw_piece *piece, const tw_piece *probes) {
    const bool changed = piece->last != s->state;
    if (changed)
        tw_close_at(piece, s->state);
    s->state = probes[s->state].before;
    return changed;
}

static tw_status scan_in_turns(scan *s, tw_piece *pieces, bool *chosen, int64_t count,
                               int64_t at_once) {
    const tw_decoding probing = beside_probes(s->decoding);
    const int64_t end = s->direction > 0 ? count : -1;
    bool carrying = false;
    for (int64_t i = s->direction > 0 ? 0 : count - 1; i != end;) {
        int64_t slots = 0;
        int64_t stop = i;
        for (; stop != end && slots < at_once; stop += s->direction)
            if (chosen[stop])
                make_probes(s, &pieces[stop], slots++);
        if (slots)
            TW_TRY(tw_run_round(&probing, s->probes, NULL, slots * s->states));
        for (const tw_piece *probes = s->probes; i != stop; i += s->direction) {
            tw_piece *piece = &pieces[i];
            if (!carrying && chosen[i] && s->direction > 0)
                memcpy(s->vector, tw_last_vector(s->decoding, piece - 1),
                       (size_t)s->states * sizeof *s->vector);
            else if (!carrying && chosen[i])
                s->state = piece[1].before;
            carrying = chosen[i];
            if (!carrying)
                continue;
            chosen[i] =
                s->direction > 0 ? pass_vector(s, piece, probes) : pass_state(s, piece, probes);
            if (tw_follows(piece))
                tw_resume(piece);
            probes += s->states;
        }
    }
    return TW_OK;
}

tw_status tw_scan_pieces(const tw_decoding *decoding, tw_piece *pieces, bool *chosen, int64_t count,
                         int direction) {
    const size_t states = (size_t)decoding->job->scores.states;
    const size_t at_once = (size_t)fmin(pieces_at_once(decoding), (double)count);
    scan s = {decoding,
              (int)states,
              direction,
              .vector = calloc(states, sizeof(double)),
              .probes = calloc(at_once * states, sizeof(tw_piece)),
              .vectors = calloc(at_once * states * 2 * states, sizeof(double))};
    const tw_status status = s.vector && s.probes && s.vectors
                                 ? scan_in_turns(&s, pieces, chosen, count, (int64_t)at_once)
                                 : TW_OUT_OF_MEMORY(decoding->context);
    free(s.vectors);
    free(s.probes);
    free(s.vector);
    return status;
}

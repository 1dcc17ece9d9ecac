/* Points on the unit sphere and their squared chords, in the float64 arithmetic that defines the
 * counts. Every operation is rounded on its own, and no maths library is asked for a sine, so all
 * devices get the same bits. */
#ifndef TW_PAIRS_SPHERE_H
#define TW_PAIRS_SPHERE_H

#include <math.h>

#include "core/common.h"

typedef struct tw_vector {
    double x, y, z;
} tw_vector;

typedef struct tw_turn {
    double sine, cosine;
} tw_turn;

/* Taylor's series, which for up to 45 degrees are good to the last bit or two. */
TW_SHARED tw_turn tw_small_turn(double degrees) {
    const double x = tw_times(degrees, 0.017453292519943295);
    const double square = tw_times(x, x);
    double sine = 1.0 / 355687428096000;
    sine = tw_times(sine, square) - 1.0 / 1307674368000;
    sine = tw_times(sine, square) + 1.0 / 6227020800;
    sine = tw_times(sine, square) - 1.0 / 39916800;
    sine = tw_times(sine, square) + 1.0 / 362880;
    sine = tw_times(sine, square) - 1.0 / 5040;
    sine = tw_times(sine, square) + 1.0 / 120;
    sine = tw_times(sine, square) - 1.0 / 6;
    double cosine = 1.0 / 20922789888000;
    cosine = tw_times(cosine, square) - 1.0 / 87178291200;
    cosine = tw_times(cosine, square) + 1.0 / 479001600;
    cosine = tw_times(cosine, square) - 1.0 / 3628800;
    cosine = tw_times(cosine, square) + 1.0 / 40320;
    cosine = tw_times(cosine, square) - 1.0 / 720;
    cosine = tw_times(cosine, square) + 1.0 / 24;
    cosine = tw_times(cosine, square) - 1.0 / 2;
    const tw_turn turn = {x + tw_times(tw_times(sine, square), x), 1 + tw_times(cosine, square)};
    return turn;
}

/* Quarter turns come off exactly, so 360 is 0, and a pole is one point whatever its RA. */
TW_SHARED tw_turn tw_turn_of(double degrees) {
    const double angle = fabs(degrees) <= 360 ? degrees : fmod(degrees, 360.0);
    const int quarters = (int)(tw_times(angle, 1.0 / 90) + 4.5) - 4;
    const tw_turn rest = tw_small_turn(angle - 90 * quarters);
    const double sine = quarters & 1 ? rest.cosine : rest.sine;
    const double cosine = quarters & 1 ? -rest.sine : rest.cosine;
    const tw_turn turn = {quarters & 2 ? -sine : sine, quarters & 2 ? -cosine : cosine};
    return turn;
}

TW_SHARED bool tw_is_on_sky(double ra, double dec) {
    return fabs(ra) < INFINITY && fabs(dec) <= 90;
}

TW_SHARED tw_vector tw_direction(double ra, double dec) {
    const tw_turn around = tw_turn_of(ra);
    const tw_turn up = tw_turn_of(dec);
    const tw_vector direction = {tw_times(up.cosine, around.cosine),
                                 tw_times(up.cosine, around.sine), up.sine};
    return direction;
}

TW_SHARED tw_vector tw_minus(tw_vector a, tw_vector b) {
    const tw_vector difference = {a.x - b.x, a.y - b.y, a.z - b.z};
    return difference;
}

TW_SHARED double tw_dot(tw_vector a, tw_vector b) {
    return tw_times(a.x, b.x) + tw_times(a.y, b.y) + tw_times(a.z, b.z);
}

TW_SHARED double tw_chord2(tw_vector a, tw_vector b) {
    return tw_dot(tw_minus(a, b), tw_minus(a, b));
}

/* An edge at 180 degrees includes its end, so it lies well past every pair. An edge above 0 is
 * above the pairs at one position, even if its square would underflow. */
TW_SHARED double tw_edge_chord2(double degrees) {
    const double chord = degrees == 180 ? 8 : 2 * tw_turn_of(degrees / 2).sine;
    const double square = tw_times(chord, chord);
    return degrees > 0 && square < 0x1p-1022 ? 0x1p-1022 : square;
}

#endif

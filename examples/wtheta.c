/* The angular correlation function from C, with jackknife errors, of galaxies that come in twos.
 *
 *   cc examples/wtheta.c -Iinclude -Lbuild -ltruewarp -o wtheta && LD_LIBRARY_PATH=build ./wtheta
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <truewarp.h>

enum { POINTS = 4000, BINS = 3, PATCHES = 8, ROWS = 1 + PATCHES, DD = 0, DR, RR };

int main(void) {
    static double ra[2][POINTS], dec[2][POINTS];
    static int32_t labels[2][POINTS];
    srand48(1);
    for (int c = 0; c < 2; c++) { /* the galaxies, and then the randoms */
        for (int i = 0; i < POINTS; i++) {
            const int twin = c == 0 && i % 2;
            ra[c][i] = twin ? ra[c][i - 1] + 0.02 : 10 * drand48() - 5;
            dec[c][i] = twin ? dec[c][i - 1] : 10 * drand48() - 5;
        }
    }
    const tw_catalogue galaxies = {sizeof galaxies, POINTS, ra[0], dec[0], NULL, labels[0]};
    const tw_catalogue randoms = {sizeof randoms, POINTS, ra[1], dec[1], NULL, labels[1]};

    const double edges[BINS + 1] = {0, 0.1, 0.3, 1};
    tw_pair_options options = TW_PAIR_OPTIONS_INIT;
    options.edges = edges;
    options.bins = BINS;
    options.patches = PATCHES;

    /* Row 0 has all points, and each other row leaves out a patch. */
    int64_t pairs[3][ROWS * BINS];
    double weighted[3][ROWS * BINS], norms[3][ROWS], w[ROWS * BINS], errors[BINS];
    tw_pair_counts counts[3];
    for (int t = DD; t <= RR; t++)
        counts[t] = (tw_pair_counts){sizeof counts[t], pairs[t], weighted[t], norms[t]};
    tw_correlation correlation = TW_CORRELATION_INIT;
    correlation.w = w;
    correlation.errors = errors;

    double centre_ra[PATCHES], centre_dec[PATCHES];
    tw_context *context = tw_create();
    const int failed =
        !context || tw_find_patches(context, &randoms, PATCHES, 0, centre_ra, centre_dec) ||
        tw_assign_patches(context, &galaxies, PATCHES, centre_ra, centre_dec, labels[0]) ||
        tw_assign_patches(context, &randoms, PATCHES, centre_ra, centre_dec, labels[1]) ||
        tw_count_pairs(context, TW_MEMORY_HOST, &randoms, NULL, &options, &counts[RR]) ||
        tw_count_pairs(context, TW_MEMORY_HOST, &galaxies, &randoms, &options, &counts[DR]) ||
        tw_count_pairs(context, TW_MEMORY_HOST, &galaxies, NULL, &options, &counts[DD]) ||
        tw_landy_szalay(context, &options, &counts[DD], &counts[DR], NULL, &counts[RR],
                        &correlation);
    if (failed)
        fprintf(stderr, "%s\n", tw_message(context));
    for (int b = 0; !failed && b < BINS; b++)
        printf("%g to %g degrees: %" PRId64 " pairs, w = %.2f +- %.2f\n", edges[b], edges[b + 1],
               pairs[DD][b], w[b], errors[b]);
    tw_destroy(context);
    return failed;
}

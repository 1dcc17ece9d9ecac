#include "wtheta/survey.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "failure.h"
#include "library.h"
#include "wtheta/clock.h"

tw_catalogue points_of(const survey *all, role which) {
    const catalogue *file = &all->files[which];
    tw_catalogue points = TW_CATALOGUE_INIT;
    points.count = file->count;
    points.ra = file->ra;
    points.dec = file->dec;
    points.weights = file->weights;
    points.patches = all->labels[which];
    return points;
}

/* The randoms place the centres, so that their patches, and RR, do not depend on the data. */
static void make_patches(tw_context *context, survey *all, const wtheta_arguments *arguments) {
    const double start = seconds_now();
    const int patches = arguments->patches;
    double *ra = resize(NULL, (size_t)patches, sizeof *ra);
    double *dec = resize(NULL, (size_t)patches, sizeof *dec);
    const role guide = all->files[RANDOMS].name ? RANDOMS : DATA;
    tw_catalogue points = points_of(all, guide);
    const tw_status status = tw_find_patches(context, &points, patches, arguments->seed, ra, dec);
    if (status == TW_ERROR_ARGUMENT)
        fail("%s: %s", all->files[guide].name, tw_message(context));
    conclude_quietly(context, status);
    for (role r = DATA; r < ROLES; r++) {
        points = points_of(all, r);
        if (all->labels[r])
            conclude_quietly(context,
                             tw_assign_patches(context, &points, patches, ra, dec, all->labels[r]));
    }
    all->patches = patches;
    free(ra);
    free(dec);
    if (arguments->common.explain)
        fprintf(stderr, "patches: %d by k-means on %s, in %.3f ms\n", patches,
                all->files[guide].name, 1e3 * (seconds_now() - start));
}

/* How many of the sorted labels are below `label`. */
static int place_of(const int64_t *sorted, int count, int64_t label) {
    int place = 0;
    for (int half; count > 0; count = half) {
        half = count / 2;
        place += sorted[place + half] < label ? count - half : 0;
    }
    return place;
}

/* Errors are wrong if the catalogues number their patches differently, and this shows most cases.
 */
static void warn_of_bare_patches(const survey *all, role data, role randoms) {
    bool covered[TW_MAX_PATCHES] = {0};
    for (int64_t i = 0; i < all->files[randoms].count; i++)
        covered[all->labels[randoms][i]] = true;
    for (int64_t i = 0; all->files[randoms].name && i < all->files[data].count; i++) {
        if (!covered[all->labels[data][i]]) {
            warn_user("patch %" PRId64 " of %s has no points in %s", all->files[data].patches[i],
                      all->files[data].name, all->files[randoms].name);
            return;
        }
    }
}

/* Numbers the labels of all the files in their order, without gaps. */
static void number_patches(survey *all) {
    int64_t *sorted = resize(NULL, TW_MAX_PATCHES, sizeof *sorted);
    int count = 0;
    for (role r = DATA; r < ROLES; r++) {
        for (int64_t i = 0; i < all->files[r].count; i++) {
            const int64_t label = all->files[r].patches[i];
            const int place = place_of(sorted, count, label);
            if (place < count && sorted[place] == label)
                continue;
            if (count == TW_MAX_PATCHES)
                fail("%s: more than the limit of %d patches", all->files[r].name, TW_MAX_PATCHES);
            memmove(sorted + place + 1, sorted + place, (size_t)(count++ - place) * sizeof *sorted);
            sorted[place] = label;
        }
    }
    for (role r = DATA; r < ROLES; r++)
        for (int64_t i = 0; i < all->files[r].count; i++)
            all->labels[r][i] = place_of(sorted, count, all->files[r].patches[i]);
    free(sorted);
    all->patches = count;
    if (count < 2)
        warn_user("a jackknife needs two patches or more, but the catalogues have %d", count);
    warn_of_bare_patches(all, DATA, RANDOMS);
    warn_of_bare_patches(all, DATA2, RANDOMS2);
}

survey read_survey(tw_context *context, const wtheta_arguments *arguments) {
    survey all = {0};
    catalogue_columns columns = arguments->columns;
    for (role r = DATA; r < ROLES; r++) {
        if (!arguments->catalogues[r])
            continue;
        columns.weights_optional = r == RANDOMS || r == RANDOMS2;
        all.files[r] = read_catalogue(arguments->catalogues[r], &columns);
        if (columns.weights && !all.files[r].weights)
            warn_user("%s: has no column '%s', so each of its points has weight 1",
                      all.files[r].name, columns.weights);
        if (arguments->patches || columns.patches)
            all.labels[r] = resize(NULL, (size_t)all.files[r].count, sizeof(int32_t));
    }
    if (arguments->patches)
        make_patches(context, &all, arguments);
    else if (columns.patches)
        number_patches(&all);
    return all;
}

void free_survey(survey *all) {
    for (role r = DATA; r < ROLES; r++) {
        free_catalogue(&all->files[r]);
        free(all->labels[r]);
    }
}

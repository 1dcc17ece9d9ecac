#include "wtheta/saved.h"

#include <inttypes.h>
#include <string.h>

#include "failure.h"
#include "formats/json.h"
#include "formats/numeral.h"
#include "wtheta/digest.h"

#define FORMAT_NAME "truewarp pair counts"
enum { VERSION = 1 };

static const char *const role_names[ROLES] = {"data", "randoms", "data2", "randoms2"};

/* The parts of a catalogue's fingerprint. */
typedef enum { POINTS, POSITIONS, WEIGHTS, PATCHES, NO_PART } fingerprint_part;
static const char *const part_names[] = {"points", "positions", "weights", "patches"};

/* A digest as text, or null for an array that is absent. */
static json_t *digest_text(bool present, uint64_t digest) {
    return present ? json_sprintf("%016" PRIx64, digest) : json_null();
}

static json_t *fingerprint(const survey *all, role which) {
    const tw_catalogue points = points_of(all, which);
    const uint64_t positions =
        digest_reals(digest_reals(0, points.ra, points.count), points.dec, points.count);
    const uint64_t weights = digest_reals(0, points.weights, points.weights ? points.count : 0);
    uint64_t patches = 0;
    for (int64_t i = 0; points.patches && i < points.count; i++)
        patches = digest_word(patches, (uint64_t)points.patches[i]);
    return json_pack("{sI so so so}", "points", (json_int_t)points.count, "positions",
                     digest_text(true, positions), "weights", digest_text(points.weights, weights),
                     "patches", digest_text(points.patches, patches));
}

/* It covers the values and not their spelling, so a file may be reformatted. */
static json_t *checksum(const tw_pair_counts *counts, const tw_pair_options *options) {
    const int64_t cells = (int64_t)(1 + options->patches) * options->bins;
    uint64_t digest = digest_reals(0, options->edges, options->bins + 1);
    for (int64_t i = 0; i < cells; i++)
        digest = digest_word(digest, (uint64_t)counts->pairs[i]);
    digest = digest_reals(digest, counts->weighted, cells);
    return digest_text(true, digest_reals(digest, counts->norms, 1 + options->patches));
}

static json_t *list_of_reals(const double *values, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, json_real(values[i]));
    return list;
}

static json_t *describe_term(const tw_pair_counts *counts, const tw_pair_options *options) {
    json_t *pairs = json_array();
    json_t *weighted = json_array();
    for (int row = 0; row <= options->patches; row++) {
        const size_t first = (size_t)row * options->bins;
        json_t *cells = json_array();
        for (int b = 0; b < options->bins; b++)
            json_array_append_new(cells, json_integer(counts->pairs[first + b]));
        json_array_append_new(pairs, cells);
        json_array_append_new(weighted, list_of_reals(counts->weighted + first, options->bins));
    }
    return json_pack("{so so so so}", "pairs", pairs, "weighted", weighted, "norms",
                     list_of_reals(counts->norms, 1 + options->patches), "checksum",
                     checksum(counts, options));
}

void save_counts(const char *path, const survey *all, const measurement *result) {
    const tw_pair_options *options = &result->options;
    json_t *catalogues = json_object();
    for (role r = DATA; r < ROLES; r++)
        if (all->files[r].name)
            json_object_set_new(catalogues, role_names[r], fingerprint(all, r));
    json_t *counts = json_object();
    for (const term *each = result->terms; each < result->terms + TERMS; each++)
        if (each->name)
            json_object_set_new(counts, each->name, describe_term(&each->counts, options));
    json_t *root = json_pack("{ss si so si so so}", "format", FORMAT_NAME, "version", VERSION,
                             "edges", list_of_reals(options->edges, options->bins + 1), "patches",
                             options->patches, "catalogues", catalogues, "counts", counts);
    write_json(path, root);
    json_decref(root);
}

static void require(const saved_counts *saved, bool sound, const char *part) {
    if (!sound)
        fail("%s: is damaged, in '%s'", saved->name, part);
}

static void check_bins(const saved_counts *saved, const bins *edges) {
    const json_t *list = json_object_get(saved->root, "edges");
    require(saved, json_array_size(list) >= 2, "edges");
    if (json_array_size(list) != (size_t)edges->count + 1)
        fail("%s: was counted with other bins: %zu of them, not %d", saved->name,
             json_array_size(list) - 1, edges->count);
    for (int i = 0; i <= edges->count; i++) {
        const json_t *edge = json_array_get(list, (size_t)i);
        require(saved, json_is_number(edge), "edges");
        if (json_number_value(edge) != edges->degrees[i])
            fail("%s: was counted with other bins: edge %d was %s degrees, not %s", saved->name, i,
                 spell_double(json_number_value(edge)).text, spell_double(edges->degrees[i]).text);
    }
}

static const json_t *member(const saved_counts *saved, const char *group, const char *key) {
    const json_t *object = json_object_get(saved->root, group);
    require(saved, json_is_object(object), group);
    return json_object_get(object, key);
}

static void check_kind(const saved_counts *saved, bool wants_cross) {
    const bool cross = member(saved, "catalogues", role_names[DATA2]) != NULL;
    if (cross != wants_cross)
        fail("%s: has the counts of %s", saved->name,
             cross ? "a cross-correlation, but there is no --data2"
                   : "an autocorrelation, but there is --data2");
}

static void check_patches(const saved_counts *saved, int count) {
    const json_t *patches = json_object_get(saved->root, "patches");
    require(saved, json_is_integer(patches), "patches");
    if (json_integer_value(patches) != count)
        fail("%s: was counted with other patches: %" JSON_INTEGER_FORMAT " of them, not %d",
             saved->name, json_integer_value(patches), count);
}

saved_counts read_saved(const wtheta_arguments *arguments, const bins *edges) {
    const char *path = arguments->counts;
    saved_counts saved = {.name = strcmp(path, "-") ? path : "standard input"};
    saved.root = read_json(path, saved.name);
    const char *format = json_string_value(json_object_get(saved.root, "format"));
    if (!format || strcmp(format, FORMAT_NAME) != 0)
        fail("%s: is not a file from --save-counts", saved.name);
    const json_int_t version = json_integer_value(json_object_get(saved.root, "version"));
    require(&saved, version >= 1, "version");
    if (version > VERSION)
        fail("%s: has version %" JSON_INTEGER_FORMAT " of the format, and this truewarp reads up "
             "to version %d: use a later release",
             saved.name, version, VERSION);
    check_bins(&saved, edges);
    check_kind(&saved, arguments->catalogues[DATA2] != NULL);
    if (!arguments->columns.patches)
        check_patches(&saved, arguments->patches);
    return saved;
}

/* The first part of a fingerprint that is not as it was saved. */
static fingerprint_part difference(const saved_counts *saved, const survey *all, role which) {
    const json_t *then = member(saved, "catalogues", role_names[which]);
    if (!then || !all->files[which].name)
        return POINTS;
    json_t *now = fingerprint(all, which);
    fingerprint_part part = POINTS;
    for (; part < NO_PART; part++) {
        const json_t *value = json_object_get(then, part_names[part]);
        require(saved, value, "catalogues");
        if (!json_equal(value, json_object_get(now, part_names[part])))
            break;
    }
    json_decref(now);
    return part;
}

static void load_reals(const saved_counts *saved, const json_t *list, int count, double *values,
                       const char *part) {
    require(saved, json_array_size(list) == (size_t)count, part);
    for (int i = 0; i < count; i++)
        values[i] = json_number_value(json_array_get(list, (size_t)i));
}

/* What is not a number reads as 0, and so fails the checksum. */
static void load_term(const saved_counts *saved, const tw_pair_options *options, term *into) {
    const json_t *entry = member(saved, "counts", into->name);
    const tw_pair_counts *counts = &into->counts;
    for (int row = 0; row <= options->patches; row++) {
        const size_t first = (size_t)row * options->bins;
        const json_t *cells = json_array_get(json_object_get(entry, "pairs"), (size_t)row);
        for (int b = 0; b < options->bins; b++)
            counts->pairs[first + b] = json_integer_value(json_array_get(cells, (size_t)b));
        load_reals(saved, json_array_get(json_object_get(entry, "weighted"), (size_t)row),
                   options->bins, counts->weighted + first, into->name);
    }
    load_reals(saved, json_object_get(entry, "norms"), 1 + options->patches, counts->norms,
               into->name);
    json_t *expected = checksum(counts, options);
    require(saved, json_equal(expected, json_object_get(entry, "checksum")), into->name);
    json_decref(expected);
    into->reused = true;
}

void reuse_saved(const saved_counts *saved, const survey *all, measurement *result) {
    check_patches(saved, all->patches);
    fingerprint_part differences[ROLES];
    for (role r = DATA; r < ROLES; r++)
        differences[r] = difference(saved, all, r);
    const bool randoms = all->files[RANDOMS].name && member(saved, "catalogues", "randoms");
    for (term_kind t = RR; t < TERMS; t++) {
        term *each = &result->terms[t];
        if (!each->name)
            continue;
        const role changed =
            each->roles[differences[each->roles[0]] != NO_PART ? 0 : each->sides - 1];
        const fingerprint_part part = differences[changed];
        if (part == NO_PART)
            load_term(saved, &result->options, each);
        else if (t == (randoms ? RR : DD))
            fail("%s: was counted with other %s: the %s of %s differ", saved->name,
                 part <= POSITIONS ? role_names[changed] : part_names[part], part_names[part],
                 all->files[changed].name);
    }
}

void free_saved(saved_counts *saved) {
    json_decref(saved->root);
}

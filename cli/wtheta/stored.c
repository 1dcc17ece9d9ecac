#include "wtheta/stored.h"

#include <inttypes.h>
#include <string.h>

#include "failure.h"
#include "formats/json.h"
#include "formats/numeral.h"
#include "wtheta/digest.h"

static const char *const role_names[ROLES] = {"data", "randoms", "data2", "randoms2"};
static const char *const part_names[] = {"points", "positions", "weights", "patches"};

json_t *digest_text(bool present, uint64_t digest) {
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

json_t *list_of_reals(const double *values, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, json_real(values[i]));
    return list;
}

json_t *describe_job(const stored_format *format, const survey *all,
                     const tw_pair_options *options) {
    json_t *catalogues = json_object();
    for (role r = DATA; r < ROLES; r++)
        if (all->files[r].name)
            json_object_set_new(catalogues, role_names[r], fingerprint(all, r));
    return json_pack("{ss si so si so}", "format", format->name, "version", format->version,
                     "edges", list_of_reals(options->edges, options->bins + 1), "patches",
                     options->patches, "catalogues", catalogues);
}

void require(const stored_file *saved, bool sound, const char *part) {
    if (!sound)
        fail("%s: is damaged, in '%s'", saved->name, part);
}

static void check_bins(const stored_file *saved, const bins *edges) {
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

const json_t *member(const stored_file *saved, const char *group, const char *key) {
    const json_t *object = json_object_get(saved->root, group);
    require(saved, json_is_object(object), group);
    return json_object_get(object, key);
}

static void check_kind(const stored_file *saved, bool wants_cross) {
    const bool cross = member(saved, "catalogues", role_names[DATA2]) != NULL;
    if (cross != wants_cross)
        fail("%s: has the counts of %s", saved->name,
             cross ? "a cross-correlation, but there is no --data2"
                   : "an autocorrelation, but there is --data2");
}

void check_patches(const stored_file *saved, int count) {
    const json_t *patches = json_object_get(saved->root, "patches");
    require(saved, json_is_integer(patches), "patches");
    if (json_integer_value(patches) != count)
        fail("%s: was counted with other patches: %" JSON_INTEGER_FORMAT " of them, not %d",
             saved->name, json_integer_value(patches), count);
}

stored_file read_stored(const stored_format *format, const char *path,
                        const wtheta_arguments *arguments, const bins *edges) {
    stored_file saved = {.name = strcmp(path, "-") ? path : "standard input"};
    saved.root = read_json(path, saved.name);
    const char *name = json_string_value(json_object_get(saved.root, "format"));
    if (!name || strcmp(name, format->name) != 0)
        fail("%s: is not a file from %s", saved.name, format->option);
    const json_int_t version = json_integer_value(json_object_get(saved.root, "version"));
    require(&saved, version >= 1, "version");
    if (version > format->version)
        fail("%s: has version %" JSON_INTEGER_FORMAT " of the format, and this truewarp reads up "
             "to version %d: use a later release",
             saved.name, version, format->version);
    check_bins(&saved, edges);
    check_kind(&saved, arguments->catalogues[DATA2] != NULL);
    if (!arguments->columns.patches)
        check_patches(&saved, arguments->patches);
    return saved;
}

fingerprint_part difference(const stored_file *saved, const survey *all, role which) {
    const json_t *then = member(saved, "catalogues", role_names[which]);
    if (!then || !all->files[which].name)
        return then || all->files[which].name ? POINTS : NO_PART;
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

void refuse_catalogue(const stored_file *saved, const survey *all, role which,
                      fingerprint_part part) {
    if (!all->files[which].name)
        fail("%s: was counted with --%s, which is not given", saved->name, role_names[which]);
    fail("%s: was counted with other %s: the %s of %s differ", saved->name,
         part <= POSITIONS ? role_names[which] : part_names[part], part_names[part],
         all->files[which].name);
}

void free_stored(stored_file *saved) {
    json_decref(saved->root);
}

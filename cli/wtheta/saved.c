#include "wtheta/saved.h"

#include "formats/json.h"
#include "wtheta/digest.h"

static const stored_format format = {"truewarp pair counts", "--save-counts", 1};

/* It covers the values and not their spelling, so a file may be reformatted. */
static json_t *checksum(const tw_pair_counts *counts, const tw_pair_options *options) {
    const int64_t cells = (int64_t)(1 + options->patches) * options->bins;
    uint64_t digest = digest_reals(0, options->edges, options->bins + 1);
    for (int64_t i = 0; i < cells; i++)
        digest = digest_word(digest, (uint64_t)counts->pairs[i]);
    digest = digest_reals(digest, counts->weighted, cells);
    return digest_text(true, digest_reals(digest, counts->norms, 1 + options->patches));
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
    json_t *counts = json_object();
    for (const term *each = result->terms; each < result->terms + TERMS; each++)
        if (each->name)
            json_object_set_new(counts, each->name, describe_term(&each->counts, options));
    json_t *root = describe_job(&format, all, options);
    json_object_set_new(root, "counts", counts);
    write_json(path, root);
    json_decref(root);
}

stored_file read_saved(const wtheta_arguments *arguments, const bins *edges) {
    return read_stored(&format, arguments->counts, arguments, edges);
}

static void load_reals(const stored_file *saved, const json_t *list, int count, double *values,
                       const char *part) {
    require(saved, json_array_size(list) == (size_t)count, part);
    for (int i = 0; i < count; i++)
        values[i] = json_number_value(json_array_get(list, (size_t)i));
}

/* What is not a number reads as 0, and so fails the checksum. */
static void load_term(const stored_file *saved, const tw_pair_options *options, term *into) {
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

void reuse_saved(const stored_file *saved, const survey *all, measurement *result) {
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
            refuse_catalogue(saved, all, changed, part);
    }
}

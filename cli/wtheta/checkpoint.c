#include "wtheta/checkpoint.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "failure.h"
#include "formats/output.h"
#include "team/team.h"
#include "wtheta/clock.h"
#include "wtheta/digest.h"

enum { DIGITS = 16 }; /* of a word */

static const stored_format format = {"truewarp checkpoint", "--checkpoint", 1};

checkpoint open_checkpoint(const wtheta_arguments *arguments, const bins *edges) {
    const char *path = team_rank() == 0 ? arguments->checkpoint : NULL;
    checkpoint progress = {{path, NULL}, arguments->interval, seconds_now(), false};
    struct stat facts;
    if (!path || (stat(path, &facts) && errno == ENOENT))
        return progress;
    if (stat(path, &facts) || !S_ISREG(facts.st_mode))
        fail("%s: a checkpoint must be an ordinary file", path);
    progress.file = read_stored(&format, path, arguments, edges);
    return progress;
}

static json_t *checksum(const term *of, int64_t words) {
    uint64_t digest = digest_word(0, (uint64_t)of->done);
    for (int64_t i = 0; i < words; i++)
        digest = digest_word(digest, of->totals[i]);
    return digest_text(true, digest);
}

static void load_term(const stored_file *file, int64_t words, term *into) {
    const json_t *entry = member(file, "totals", into->name);
    const json_t *done = json_object_get(entry, "done");
    const json_t *string = json_object_get(entry, "words");
    const char *text = json_is_string(string) ? json_string_value(string) : "";
    into->done = json_integer_value(done);
    require(file, json_is_integer(done) && into->done >= 0 && into->done <= PARTS, into->name);
    const size_t digits = strspn(text, "0123456789abcdef");
    require(file, digits == (size_t)words * DIGITS && !text[digits], into->name);
    for (int64_t i = 0; i < words; i++) {
        char word[DIGITS + 1] = "";
        memcpy(word, text + i * DIGITS, DIGITS);
        into->totals[i] = strtoull(word, NULL, 16);
    }
    json_t *expected = checksum(into, words);
    require(file, json_equal(expected, json_object_get(entry, "checksum")), into->name);
    json_decref(expected);
}

static void check_catalogues(const stored_file *file, const survey *all) {
    check_patches(file, all->patches);
    for (role r = DATA; r < ROLES; r++) {
        const fingerprint_part part = difference(file, all, r);
        if (part != NO_PART)
            refuse_catalogue(file, all, r, part);
    }
}

void resume(tw_context *context, checkpoint *progress, const survey *all, measurement *result) {
    stored_file *file = &progress->file;
    if (!file->name)
        return;
    if (file->root)
        check_catalogues(file, all);
    for (term *each = result->terms; each < result->terms + TERMS; each++) {
        each->totals = each->name ? empty_totals(context, result) : NULL;
        if (each->name && file->root)
            load_term(file, result->words, each);
    }
    if (!file->root)
        file->root = describe_job(&format, all, &result->options);
}

static json_t *describe_term(const term *of, int64_t words) {
    char *text = resize(NULL, (size_t)words * DIGITS + 1, 1);
    for (int64_t i = 0; i < words; i++)
        snprintf(text + i * DIGITS, DIGITS + 1, "%016" PRIx64, of->totals[i]);
    json_t *entry = json_pack("{sI ss so}", "done", (json_int_t)of->done, "words", text, "checksum",
                              checksum(of, words));
    free(text);
    return entry;
}

static void save(checkpoint *progress, const measurement *result) {
    const char *path = progress->file.name;
    json_t *totals = json_object();
    json_object_set_new(progress->file.root, "totals", totals);
    for (const term *each = result->terms; each < result->terms + TERMS; each++)
        if (each->name)
            json_object_set_new(totals, each->name, describe_term(each, result->words));
    FILE *output = output_open_lasting(path);
    json_dumpf(progress->file.root, output, JSON_COMPACT); /* closing reports any error */
    fputc('\n', output);
    output_close(output, path);
    progress->saved_at = seconds_now();
    progress->behind = false;
}

/* Rounds are meant to last an interval, and one that is a little short should not go unsaved. */
void keep_up(checkpoint *progress, const measurement *result) {
    progress->behind = progress->file.name != NULL;
    if (progress->behind && seconds_now() - progress->saved_at >= progress->interval / 2)
        save(progress, result);
}

void close_checkpoint(checkpoint *progress, const measurement *result) {
    if (progress->behind)
        save(progress, result);
    free_stored(&progress->file);
}

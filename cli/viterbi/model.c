#include "viterbi/model.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "failure.h"
#include "formats/excerpt.h"
#include "formats/json.h"
#include "formats/numeral.h"
#include "viterbi/model_array.h"

enum { LATEST_VERSION = 1 };

typedef enum {
    STARTPROB,
    TRANSMAT,
    ENDPROB,
    EMISSIONPROB,
    MEANS,
    COVARS,
    SYMBOLS,
    STATES,
    VERSION,
    KEYS
} model_key;

static const char *const key_names[KEYS] = {"startprob",    "transmat", "endprob",
                                            "emissionprob", "means",    "covars",
                                            "symbols",      "states",   "version"};

typedef struct {
    markov_model model;
    const viterbi_arguments *arguments;
    const json_t *values[KEYS]; /* NULL for a key that is absent, or null */
} model_file;

/* It comes before the other keys, of which a later version may have more. */
static void check_version(const char *source, const json_t *version) {
    if (!version || json_is_null(version))
        return;
    const double number = json_number_value(version);
    if (number < 1 || number != floor(number))
        fail("%s: version must be a whole number from 1", source);
    if (number > LATEST_VERSION)
        fail("%s: has version %g of the format, and this truewarp reads up to version %d: use a "
             "later release",
             source, number, LATEST_VERSION);
}

/* hmmlearn's attributes end in an underscore. */
static model_key find_key(const char *source, const char *name) {
    for (model_key key = STARTPROB; key < KEYS; key++) {
        const size_t length = strlen(key_names[key]);
        if (!strncmp(name, key_names[key], length) &&
            (!name[length] || (key < SYMBOLS && !strcmp(name + length, "_"))))
            return key;
    }
    fail("%s: has the unknown key '%s'; a model may have startprob, transmat, endprob, "
         "emissionprob, symbols, means, covars, states and version",
         source, excerpt_of(name).text);
}

static void collect_keys(model_file *file, json_t *root) {
    const char *source = file->model.source;
    if (!json_is_object(root))
        fail("%s: a model is a JSON object, with keys such as transmat", source);
    check_version(source, json_object_get(root, key_names[VERSION]));
    const char *name;
    json_t *value;
    json_object_foreach(root, name, value) {
        const model_key key = find_key(source, name);
        if (json_is_null(value))
            continue;
        if (file->values[key])
            fail("%s: has both %s and %s_", source, key_names[key], key_names[key]);
        file->values[key] = value;
    }
    if (!file->values[TRANSMAT])
        fail("%s: has no transmat", source);
    static const model_key needs[][2] = {{SYMBOLS, EMISSIONPROB}, {MEANS, COVARS}, {COVARS, MEANS}};
    for (size_t i = 0; i < sizeof needs / sizeof *needs; i++)
        if (file->values[needs[i][0]] && !file->values[needs[i][1]])
            fail("%s: has %s, but no %s", source, key_names[needs[i][0]], key_names[needs[i][1]]);
    if (file->values[EMISSIONPROB] && file->values[MEANS])
        fail("%s: has both emissionprob and means, but emits either symbols or features", source);
}

static model_array read_array(const model_file *file, model_key key) {
    const tw_hmm *hmm = &file->model.hmm;
    const bool gaussian = key == MEANS || key == COVARS;
    const int most_columns = gaussian              ? TW_MAX_FEATURES
                             : key == EMISSIONPROB ? TW_MAX_SYMBOLS
                                                   : TW_MAX_STATES;
    const array_key described = {key_names[key], most_columns, hmm->logs && !gaussian};
    const model_array array =
        read_model_array(file->arguments, file->model.source, &described, file->values[key]);
    check_values(&array.all, 0, key_names[key], array.shape,
                 gaussian    ? FEATURE
                 : hmm->logs ? SCORE
                             : PROBABILITY);
    return array;
}

/* Every array has the states as its first axis. `wanted` spells the others. */
static void require_shape(const model_file *file, model_key key, array_shape shape, bool fits,
                          const char *wanted) {
    const int states = file->model.hmm.states;
    if (!fits || shape.lengths[0] != states)
        fail("%s: %s has shape %s, but with the %d state%s of transmat it must be %d%s",
             file->model.source, key_names[key], spell_shape(shape).text, states,
             states == 1 ? "" : "s", states, wanted);
}

static bool rows_sum_to_one(const double *matrix, int size) {
    for (int row = 0; row < size; row++) {
        double sum = 0;
        for (int column = 0; column < size; column++, matrix++)
            sum += *matrix >= 0 ? *matrix : INFINITY;
        if (fabs(sum - 1) > 1e-4)
            return false;
    }
    return true;
}

static void read_transitions(model_file *file) {
    markov_model *model = &file->model;
    const model_array array = read_array(file, TRANSMAT);
    if (array.shape.axes != 2 || array.shape.lengths[0] != array.shape.lengths[1])
        fail("%s: transmat has shape %s, but must be square: [from][to]", model->source,
             spell_shape(array.shape).text);
    model->hmm.states = (int)array.shape.lengths[0];
    model->hmm.transitions = array.all.values;
    model->float32 = array.float32;
    if (model->hmm.logs && rows_sum_to_one(array.all.values, model->hmm.states))
        warn_user("%s: the rows of transmat sum to 1 as probabilities do, but --log takes them as "
                  "log scores",
                  model->source);
}

static const void *read_vector(const model_file *file, model_key key) {
    const model_array array = read_array(file, key);
    if (array.all.values)
        require_shape(file, key, array.shape, array.shape.axes == 1, "");
    return array.all.values;
}

static void read_emissions(model_file *file) {
    tw_hmm *hmm = &file->model.hmm;
    const model_array array = read_array(file, EMISSIONPROB);
    require_shape(file, EMISSIONPROB, array.shape, array.shape.axes == 2, " x symbols");
    hmm->symbols = (int)array.shape.lengths[1];
    hmm->emissions = array.all.values;
}

/* Each state has one variance, one for each feature, or a diagonal matrix. */
static double *read_variances(const model_file *file, int64_t features) {
    const model_array array = read_array(file, COVARS);
    const array_shape shape = array.shape;
    const double *given = array.all.values;
    const bool spherical = array.all.count == shape.lengths[0];
    const bool matrices = !spherical && shape.axes == 3;
    phrase wanted;
    snprintf(wanted.text, sizeof wanted.text, " x %" PRId64 ", as means is", features);
    require_shape(file, COVARS, shape,
                  spherical ||
                      (shape.lengths[1] == features && (!matrices || shape.lengths[2] == features)),
                  wanted.text);
    double *variances = resize(NULL, (size_t)(shape.lengths[0] * features), sizeof *variances);
    for (int64_t i = 0, kept = 0; i < array.all.count; i++) {
        const bool diagonal = !matrices || i / features % features == i % features;
        const char *fault = diagonal   ? fault_of(VARIANCE, given[i])
                            : given[i] ? "only diagonal covariances can be decoded; for others, "
                                         "give T x N likelihoods as the observations"
                                       : NULL;
        if (fault)
            fail("%s: covars%s is %s: %s", file->model.source, spell_place(shape, i).text,
                 spell_double(given[i]).text, fault);
        for (int64_t copies = spherical ? features : diagonal; copies > 0; copies--)
            variances[kept++] = given[i];
    }
    free(array.all.values);
    return variances;
}

static void read_gaussians(model_file *file) {
    tw_hmm *hmm = &file->model.hmm;
    const model_array means = read_array(file, MEANS);
    require_shape(file, MEANS, means.shape, means.shape.axes <= 2, " x features");
    hmm->features = (int)(means.all.count / hmm->states);
    hmm->means = means.all.values;
    hmm->variances = read_variances(file, hmm->features);
}

/* A list of `count` strings, from a string's characters or a list of strings and numbers. */
static json_t *read_names(const model_file *file, model_key key, int count, const char *counted) {
    const char *source = file->model.source;
    const json_t *value = file->values[key];
    if (!json_is_string(value) && !json_is_array(value))
        fail("%s: %s must be a list, or a string of characters", source, key_names[key]);
    json_t *names =
        json_is_string(value) ? list_characters(json_string_value(value)) : json_array();
    for (size_t i = 0; i < json_array_size(value); i++) {
        json_t *item = json_array_get(value, i);
        if (!json_is_number(item) && !json_string_length(item))
            fail("%s: %s[%zu] must be a number, or a string that is not empty", source,
                 key_names[key], i);
        json_array_append_new(names, json_is_number(item)
                                         ? json_string(spell_double(json_number_value(item)).text)
                                         : json_incref(item));
    }
    if (json_array_size(names) != (size_t)count)
        fail("%s: %s has %zu %s, but the number of %s is %d", source, key_names[key],
             json_array_size(names), json_is_string(value) ? "characters" : "entries", counted,
             count);
    return names;
}

static void label_states(model_file *file) {
    markov_model *model = &file->model;
    const int states = model->hmm.states;
    json_t *names =
        file->values[STATES] ? read_names(file, STATES, states, "rows of transmat") : NULL;
    json_t *seen = json_object();
    model->label_names = json_array();
    model->labels = resize(NULL, (size_t)states, sizeof *model->labels);
    for (int state = 0; state < states; state++) {
        const spelling index = spell_double(state);
        const char *name =
            names ? json_string_value(json_array_get(names, (size_t)state)) : index.text;
        if (!json_object_get(seen, name)) {
            json_object_set_new(seen, name, json_integer((json_int_t)json_object_size(seen)));
            json_array_append_new(model->label_names, json_string(name));
        }
        model->labels[state] = (int)json_integer_value(json_object_get(seen, name));
    }
    json_decref(seen);
    json_decref(names);
}

markov_model read_model(const viterbi_arguments *arguments) {
    const char *path = arguments->model;
    model_file file = {.model = {strcmp(path, "-") ? path : "standard input", .hmm = TW_HMM_INIT}};
    markov_model *model = &file.model;
    model->hmm.logs = arguments->logs;
    file.arguments = arguments;
    json_t *root = read_written_json(path);
    collect_keys(&file, root);
    read_transitions(&file);
    model->hmm.start = read_vector(&file, STARTPROB);
    model->hmm.end = read_vector(&file, ENDPROB);
    if (file.values[MEANS])
        read_gaussians(&file);
    if (file.values[EMISSIONPROB])
        read_emissions(&file);
    json_t *symbols = file.values[SYMBOLS] ? read_names(&file, SYMBOLS, model->hmm.symbols,
                                                        "columns of emissionprob")
                                           : NULL;
    model->symbols = make_alphabet(model->source, symbols, model->hmm.symbols);
    label_states(&file);
    json_decref(symbols);
    json_decref(root);
    return file.model;
}

void free_model(markov_model *model) {
    const tw_hmm *hmm = &model->hmm;
    const void *arrays[] = {hmm->start, hmm->transitions, hmm->end,     hmm->emissions,
                            hmm->means, hmm->variances,   model->labels};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free((void *)arrays[i]);
    json_decref(model->label_names);
    free_alphabet(&model->symbols);
}

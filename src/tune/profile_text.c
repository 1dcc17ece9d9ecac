/* The text of a profile, which docs/tuning.md describes. */
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "core/text.h"
#include "tune/constants.h"
#include "tune/profile.h"

enum { FORMAT = 1 };
static const char blanks[] = " \t\r\n";

/* The program around us may write its numbers with a comma. */
static locale_t use_c_locale(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void restore_locale(locale_t earlier) {
    const locale_t own = uselocale(earlier);
    if (own != earlier)
        freelocale(own);
}

static void write_curve(FILE *file, const tw_variant *variant, tw_setting setting,
                        const tw_curve *curve) {
    bool matters = false;
    for (int s = 0; s < TW_SIZE_CLASSES; s++)
        matters |= fabsf(curve->logs[s]) >= 0.0005F;
    if (!matters)
        return;
    char name[120];
    tw_format_setting(variant, &setting, 0, name, sizeof name);
    fprintf(file, "%-32s", name);
    for (int s = 0; s < TW_SIZE_CLASSES; s++)
        fprintf(file, " %.3f", (double)expf(curve->logs[s]));
    fputc('\n', file);
}

static void write_corrections(FILE *file, const tw_operation *operation, tw_device device,
                              const tw_correction *of_each) {
    fprintf(file, "\noperation %s %d\n", operation->name, operation->revision);
    for (int v = 0; v < operation->variant_count; v++) {
        const tw_variant *variant = &operation->variants[v];
        if (variant->device != device)
            continue;
        write_curve(file, variant, (tw_setting){0}, &of_each[v].variant);
        for (int p = 0; p < tw_parameter_count(variant); p++) {
            tw_setting setting = {0};
            for (int place = 0; place < tw_value_count(&variant->parameters[p]); place++) {
                setting.values[p] = variant->parameters[p].values[place];
                write_curve(file, variant, setting, &of_each[v].values[p][place]);
            }
        }
    }
}

void tw_write_profile(FILE *file, const tw_tuning *tuning, tw_device device) {
    const tw_profile *profile = &tuning->profiles[device == TW_DEVICE_CUDA];
    const locale_t earlier = use_c_locale();
    fprintf(file, "truewarp-profile %d\ndevice %s\nbuild %s\n", FORMAT, profile->device,
            tuning->build);
    if (profile->beside[0])
        fprintf(file, "beside %s\n", profile->beside);
    fputc('\n', file);
    for (const tw_constant *constant = tw_constants; constant->name; constant++)
        if (profile->known & tw_bit_of(constant))
            fprintf(file, "%-26s %.*g\n", constant->name, constant->reported ? 10 : 4,
                    tw_constant_value(&tuning->machine, constant));
    if (profile->corrections.count)
        fputs("\n# Measured over predicted time, for predictions of 1 us, 10 us ... 100 ms.\n",
              file);
    for (const tw_operation *const *operation = tuning->operations; *operation; operation++) {
        const tw_correction *of_each = tw_corrections_of(&profile->corrections, *operation);
        if (of_each)
            write_corrections(file, *operation, device, of_each);
    }
    fputs("\nend\n", file);
    restore_locale(earlier);
}

typedef struct {
    const tw_operation *const *operations;
    tw_device device;
    tw_profile *profile;
    tw_machine *machine;
    bool has_format, has_device, has_operations, has_end;
    const tw_operation *operation; /* NULL if its corrections are for other kernels than ours */
} reader;

static bool read_numbers(const char *text, double *numbers, int count) {
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text)
            return false;
        text = end;
    }
    return !*text;
}

/* Each of these returns what is wrong with its line, or NULL. */

static const char *skip(reader *r, const char *what, const char *name) {
    char *problem = r->profile->problem;
    tw_append(problem, sizeof r->profile->problem, "%s %s %s",
              problem[0] ? "," : "this build skips", what, name);
    return NULL;
}

static const char *read_format(reader *r, const char *key, const char *rest) {
    double format;
    if (strcasecmp(key, "truewarp-profile") != 0 || !read_numbers(rest, &format, 1))
        return "this is no profile";
    r->has_format = true;
    return format == FORMAT ? NULL : "its format is not one that this release knows";
}

static const char *read_device(reader *r, const char *rest) {
    char *device = r->profile->device;
    if (!device[0])
        tw_append(device, TW_NAME_SIZE, "%s", rest);
    r->has_device = true;
    return strcasecmp(device, rest) == 0 ? NULL : "it is for another device";
}

static const char *read_constant(reader *r, const char *key, const char *rest) {
    const tw_constant *constant = tw_constants;
    while (constant->name &&
           (constant->device != r->device || strcasecmp(constant->name, key) != 0))
        constant++;
    double value;
    if (!constant->name)
        return skip(r, "the constant", key);
    if (!read_numbers(rest, &value, 1) || !tw_is_plausible(constant, value))
        return "the value is no plausible number";
    tw_set_constant(r->machine, constant, value);
    r->profile->known |= tw_bit_of(constant);
    return NULL;
}

static const char *read_operation(reader *r, char *rest) {
    const size_t length = strcspn(rest, blanks);
    double revision;
    if (!read_numbers(rest + length, &revision, 1))
        return "an operation needs a name and a revision";
    rest[length] = '\0';
    const tw_operation *const *operation = r->operations;
    while (*operation && strcasecmp((*operation)->name, rest) != 0)
        operation++;
    r->has_operations = true;
    r->operation = *operation && (*operation)->revision == revision ? *operation : NULL;
    return r->operation ? NULL : skip(r, "the older timings of", rest);
}

static const char *read_curve(reader *r, const char *key, const char *rest) {
    double factors[TW_SIZE_CLASSES];
    tw_curve curve;
    if (!read_numbers(rest, factors, TW_SIZE_CLASSES))
        return "a variant needs a factor for each size class";
    for (int s = 0; s < TW_SIZE_CLASSES; s++) {
        if (!(fabs(log(factors[s])) < 1.01 * log(tw_widest_correction)))
            return "a factor is no plausible number";
        curve.logs[s] = (float)log(factors[s]);
    }
    if (!r->operation)
        return NULL;
    tw_context messages;
    tw_plan plan;
    if (tw_parse_setting(&messages, r->operation, key, &plan) || strchr(key, ',') ||
        plan.cost.threads || plan.variant->device != r->device)
        return "there is no such variant or value";
    tw_correction *correction = tw_add_corrections(&r->profile->corrections, r->operation);
    if (!correction)
        return "out of host memory";
    correction += plan.variant - r->operation->variants;
    tw_curve *place = &correction->variant;
    for (int p = 0; p < TW_MAX_PARAMETERS; p++)
        if (plan.setting.values[p])
            place = &correction->values[p][tw_place_in(&plan, p)];
    *place = curve;
    return NULL;
}

static const char *read_line(reader *r, char *line) {
    char *key = line + strspn(line, blanks);
    for (char *end = key + strlen(key); end > key && strchr(blanks, end[-1]);)
        *--end = '\0';
    if (!key[0] || key[0] == '#')
        return NULL;
    char *rest = key + strcspn(key, blanks);
    if (*rest)
        *rest++ = '\0';
    rest += strspn(rest, blanks);
    if (!r->has_format)
        return read_format(r, key, rest);
    if (r->has_end)
        return "text follows the end";
    if (strcasecmp(key, "device") == 0)
        return read_device(r, rest);
    if (strcasecmp(key, "operation") == 0)
        return read_operation(r, rest);
    if (strcasecmp(key, "beside") == 0)
        snprintf(r->profile->beside, TW_NAME_SIZE, "%s", rest);
    else if (strcasecmp(key, "end") == 0)
        r->has_end = true;
    else if (strcasecmp(key, "build") != 0)
        return r->has_operations ? read_curve(r, key, rest) : read_constant(r, key, rest);
    return NULL;
}

bool tw_read_profile(FILE *file, const tw_operation *const *operations, tw_device device,
                     tw_profile *profile, tw_machine *machine) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    reader r = {operations, device, profile, machine, .operation = NULL};
    const locale_t earlier = use_c_locale();
    const char *problem = NULL;
    char *line = NULL;
    size_t room = 0;
    int number = 0;
    while (!problem && getline(&line, &room, file) >= 0) {
        const bool marked = ++number == 1 && strncmp(line, byte_order_mark, 3) == 0;
        problem = read_line(&r, line + 3 * marked);
    }
    free(line);
    restore_locale(earlier);
    if (problem)
        snprintf(profile->problem, sizeof profile->problem, "line %d: %s", number, problem);
    else if (!r.has_end || !r.has_device)
        snprintf(profile->problem, sizeof profile->problem, "it lacks the line '%s'",
                 r.has_end ? "device" : "end");
    return !problem && r.has_end && r.has_device;
}

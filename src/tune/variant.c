#include "tune/variant.h"

#include <stdlib.h>

#include "core/text.h"

tw_loop tw_planned_loop(const tw_plan *plan, int64_t items, tw_loop_body *body,
                        const void *shared) {
    const double seconds_per_share = 50e-6;
    int threads = plan->cost.threads;
    double shares = threads * TW_MAX(plan->cost.seconds / seconds_per_share, 1);
    return (tw_loop){items, (int64_t)TW_MAX((double)items / shares, 1), threads, 0, body, shared};
}

bool tw_is_same_setting(const tw_plan *a, const tw_plan *b) {
    return a->variant == b->variant && memcmp(&a->setting, &b->setting, sizeof a->setting) == 0;
}

tw_setting tw_first_setting(const tw_variant *variant) {
    tw_setting setting;
    for (int p = 0; p < TW_MAX_PARAMETERS; p++)
        setting.values[p] = variant->parameters[p].values[0];
    return setting;
}

bool tw_next_setting(const tw_variant *variant, tw_setting *setting) {
    for (int p = 0; p < tw_parameter_count(variant); p++) {
        const tw_parameter *parameter = &variant->parameters[p];
        int next = tw_place_of(parameter, setting->values[p]) + 1;
        bool wraps = next == TW_MAX_VALUES || !parameter->values[next];
        setting->values[p] = parameter->values[wraps ? 0 : next];
        if (!wraps)
            return true;
    }
    return false;
}

void tw_format_setting(const tw_variant *variant, const tw_setting *setting, int threads,
                       char *text, size_t size) {
    char separator = ':';
    snprintf(text, size, "%s", variant->name);
    for (int p = 0; p < tw_parameter_count(variant); p++) {
        if (setting->values[p]) {
            tw_append(text, size, "%c%s=%d", separator, variant->parameters[p].name,
                      setting->values[p]);
            separator = ',';
        }
    }
    if (threads)
        tw_append(text, size, "%cthreads=%d", separator, threads);
}

void tw_format_parameters(const tw_variant *variant, char *text, size_t size) {
    text[0] = '\0';
    for (int p = 0; p < tw_parameter_count(variant); p++) {
        const tw_parameter *parameter = &variant->parameters[p];
        tw_append(text, size, "%s%s", p ? "," : "", parameter->name);
        for (int i = 0; i < TW_MAX_VALUES && parameter->values[i]; i++)
            tw_append(text, size, "%c%d", i ? '|' : '=', parameter->values[i]);
    }
}

static bool spells(const char *text, size_t length, const char *name) {
    return strlen(name) == length && strncmp(text, name, length) == 0;
}

/* Reads "parameter=value" into the plan. Returns where it ends, or NULL if it is not valid. */
static const char *parse_assignment(const char *text, tw_plan *plan) {
    size_t length = strcspn(text, "=");
    if (!text[length])
        return NULL;
    char *end;
    long value = strtol(text + length + 1, &end, 10);
    if (*end && *end != ',')
        return NULL;
    const tw_variant *variant = plan->variant;
    if (variant->device == TW_DEVICE_CPU && spells(text, length, "threads")) {
        plan->cost.threads = (int)value;
        return value >= 1 && value <= TW_MAX_THREADS ? end : NULL;
    }
    for (int p = 0; p < tw_parameter_count(variant); p++) {
        if (spells(text, length, variant->parameters[p].name)) {
            plan->setting.values[p] = (int)value;
            return tw_place_of(&variant->parameters[p], value) >= 0 ? end : NULL;
        }
    }
    return NULL;
}

tw_status tw_parse_setting(tw_context *context, const tw_operation *operation, const char *text,
                           tw_plan *plan) {
    size_t length = strcspn(text, ":");
    *plan = (tw_plan){0};
    for (int v = 0; v < operation->variant_count; v++)
        if (spells(text, length, operation->variants[v].name))
            plan->variant = &operation->variants[v];
    if (!plan->variant)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "%s has no variant '%.*s'", operation->name,
                       (int)length, text);
    for (const char *rest = text + length; *rest;) {
        rest = parse_assignment(rest + 1, plan);
        if (!rest) {
            char valid[200];
            tw_format_parameters(plan->variant, valid, sizeof valid);
            return TW_FAIL(context, TW_ERROR_ARGUMENT,
                           "bad parameter in '%s': the variant takes %s", text,
                           valid[0] ? valid : "none");
        }
    }
    return TW_OK;
}

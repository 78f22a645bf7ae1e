#include "plan/params.h"

#include "support/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { MAX_VALUES = 4096, MAX_TEXT = sizeof((assay_value){0}).text - 1 };

static const char KEY_PREFIX[] = "param.";

const char *param_of_key(const char *key)
{
    const size_t length = strlen(KEY_PREFIX);
    return strncasecmp(key, KEY_PREFIX, length) == 0 ? key + length : NULL;
}

/* The count if there is no such value. */
static size_t find_choice(const param_range *range, const char *text)
{
    size_t i = 0;
    while (i < range->count && strcmp(range->choices[i].value.text, text) != 0) {
        i++;
    }
    return i;
}

/* Values go into CSV, commands and C. */
static bool is_plain(const char *text)
{
    bool plain = strlen(text) <= MAX_TEXT;
    for (; *text; text++) {
        plain &= isalnum((unsigned char)*text) || strchr("-_+.", *text);
    }
    return plain;
}

static bool add_choice(param_range *range, const char *text, failure *why)
{
    if (!is_plain(text) || find_choice(range, text) < range->count) {
        return refuse(why,
                      "its value '%.100s' must be there once, and be up to %d letters, digits, -, "
                      "_, + and .",
                      text, MAX_TEXT);
    }
    assay_value value = {.axis = range->declared->name};
    snprintf(value.text, sizeof value.text, "%s", text);
    if (parse_integer(text, &value.integer)) {
        value.real = (double)value.integer;
    } else {
        value.integer = (int64_t)range->count;
        const bool is_real = parse_real(text, &value.real);
        value.real = is_real ? value.real : 0;
        range->is_ordered &= is_real;
    }
    range->choices = grow(range->choices, range->count, sizeof *range->choices);
    range->choices[range->count++] = (param_choice){.value = value};
    return true;
}

/* `weight` is that of the parameter's digit. */
static bool read_range(param_range *range, int64_t weight, failure *why)
{
    const assay_param *param = range->declared;
    CLEANUP(settings_free) settings lists = {0};
    if (!settings_put(&lists, "values", param->values ? param->values : "", why) ||
        (param->preset && !settings_put(&lists, "preset", param->preset, why))) {
        return false;
    }
    const setting *values = settings_find(&lists, "values");
    if (values->count > MAX_VALUES || weight > INT64_MAX / (int64_t)values->count) {
        return refuse(why, "it has more than %d values, or makes too many configurations",
                      MAX_VALUES);
    }
    for (size_t i = 0; i < values->count; i++) {
        if (!add_choice(range, values->values[i], why)) {
            return false;
        }
    }
    const size_t preset =
        param->preset ? find_choice(range, *settings_find(&lists, "preset")->values) : 0;
    for (size_t i = 0; i < range->count; i++) {
        range->choices[i].term = (int64_t)((i + range->count - preset) % range->count) * weight;
    }
    return preset < range->count ||
           refuse(why, "its default, '%.100s', is not one of its values", param->preset);
}

bool space_of_variant(param_space *out, const assay_variant *variant, failure *why)
{
    *out = (param_space){0};
    FOR_EACH (assay_param, param, APPENDED(variant, params)) {
        if (out->count == ASSAY_MAX_PARAMS) {
            return refuse(why, "it has more than %d parameters", ASSAY_MAX_PARAMS);
        }
        const int64_t weight = space_size(out);
        param_range *range = &out->params[out->count++];
        *range = (param_range){param, .is_ordered = true};
        if (!read_range(range, weight, why)) {
            return fail_at(why, "parameter %s", param->name);
        }
    }
    return true;
}

static bool fail_undeclared(const param_range *range, const char *text, failure *why)
{
    return refuse(why, "%s%s=%.100s is not among the values that the variant declares: %.200s",
                  KEY_PREFIX, range->declared->name, text, range->declared->values);
}

/* The values stay in the order of their declaration. `given` may be NULL. */
static bool narrow_range(param_range *range, const setting *given, bool or_default, failure *why)
{
    bool keeps_all = !given && !or_default;
    AUTO_FREE bool *named = allocate(range->count, sizeof *named);
    for (size_t i = 0; given && i < given->count; i++) {
        const size_t found = find_choice(range, given->values[i]);
        if (found < range->count) {
            named[found] = true;
        } else if (strcasecmp(given->values[i], "all") == 0) {
            keeps_all = true;
        } else {
            return fail_undeclared(range, given->values[i], why);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < range->count; i++) {
        if (keeps_all || named[i] || (!given && range->choices[i].term == 0)) {
            range->choices[kept++] = range->choices[i];
        }
    }
    range->count = kept;
    return true;
}

bool space_narrow(param_space *space, const settings *args, bool or_default, failure *why)
{
    for (param_range *range = space->params; range < space->params + space->count; range++) {
        AUTO_FREE char *key = format_text("%s%s", KEY_PREFIX, range->declared->name);
        if (!narrow_range(range, settings_find(args, key), or_default, why)) {
            return false;
        }
    }
    return true;
}

void space_free(param_space *space)
{
    for (size_t i = 0; i < space->count; i++) {
        free(space->params[i].choices);
    }
}

int64_t space_size(const param_space *space)
{
    int64_t size = 1;
    for (size_t i = 0; i < space->count; i++) {
        size *= (int64_t)space->params[i].count;
    }
    return size;
}

int64_t space_configuration(const param_space *space, int64_t index)
{
    int64_t configuration = 0;
    for (size_t i = space->count; i-- > 0;) {
        const param_range *range = &space->params[i];
        configuration += range->choices[index % (int64_t)range->count].term;
        index /= (int64_t)range->count;
    }
    return configuration;
}

int64_t space_default(const param_space *space)
{
    int64_t index = 0;
    for (const param_range *range = space->params; range < space->params + space->count; range++) {
        size_t position = range->count - 1;
        while (position > 0 && range->choices[position].term != 0) {
            position--;
        }
        index = index * (int64_t)range->count + (int64_t)position;
    }
    return index;
}

param_values params_of(const assay_variant *variant, int64_t configuration)
{
    CLEANUP(space_free) param_space all;
    space_of_variant(&all, variant, &(failure){0});
    param_values found = {.count = configuration == NO_CONFIGURATION ? 0 : all.count};
    int64_t weight = 1;
    for (size_t p = 0; p < found.count && weight > 0; p++) {
        const param_range *range = &all.params[p];
        for (const param_choice *c = range->choices; c < range->choices + range->count; c++) {
            if (c->term == configuration / weight % (int64_t)range->count * weight) {
                found.values[p] = c->value;
            }
        }
        weight *= (int64_t)range->count;
    }
    return found;
}

char *params_text(const assay_variant *variant, int64_t configuration, const char *prefix)
{
    const param_values params = params_of(variant, configuration);
    char *text = allocate(1, 1);
    for (const assay_value *v = params.values; v < params.values + params.count; v++) {
        text = extend_text(text, "%s%s%s=%s", *text ? " " : "", prefix, v->axis, v->text);
    }
    return text;
}

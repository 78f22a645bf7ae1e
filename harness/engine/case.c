#include "engine/case.h"

#include "support/memory.h"
#include "support/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool set_choice(assay_value *value, const assay_axis *axis, const char *text, failure *why)
{
    name_list valid = {0};
    assay_value choice = *value;
    for (const char *rest = axis->preset; *rest; choice.integer++) {
        const size_t length = strcspn(rest, ",");
        snprintf(choice.text, sizeof choice.text, "%.*s", (int)length, rest);
        /* Two choices may differ only in their case, and then each keeps its own spelling. */
        const bool first_like = !*value->text && (!text || strcasecmp(text, choice.text) == 0);
        if (first_like || (text && strcmp(text, choice.text) == 0)) {
            *value = choice;
        }
        name_list_add(&valid, choice.text);
        rest += length + (rest[length] == ',');
    }
    return *value->text || fail_unknown(why, axis->name, text ? text : "", &valid);
}

static bool set_real(assay_value *value, const assay_axis *axis, const char *text, failure *why)
{
    if (!parse_real(text, &value->real)) {
        return fail(why, EXIT_BAD_INPUT, "%s=%.100s is not a number", axis->name, text);
    }
    format_real(value->text, value->real, false);
    return true;
}

/* Reads "n", "n*2" or "n/2", where n is an axis that is settled already. */
static bool parse_relative(const problem_case *so_far, const char *text, int64_t *integer)
{
    const size_t length = strcspn(text, "*/");
    int64_t factor = 1;
    if (text[length] && (!parse_integer(text + length + 1, &factor) || factor < 1)) {
        return false;
    }
    for (size_t i = 0; i < so_far->value_count; i++) {
        const assay_value *other = &so_far->values[i];
        if (strlen(other->axis) == length && strncasecmp(other->axis, text, length) == 0) {
            *integer = other->integer / factor;
            return text[length] != '*' || !__builtin_mul_overflow(other->integer, factor, integer);
        }
    }
    return false;
}

static bool set_value(problem_case *of, const assay_axis *axis, const char *text, failure *why)
{
    assay_value *value = &of->values[of->value_count];
    *value = (assay_value){.axis = axis->name};
    if (axis->kind == ASSAY_AXIS_CHOICE) {
        return set_choice(value, axis, text, why);
    }
    text = text ? text : axis->preset;
    if (axis->kind == ASSAY_AXIS_REAL) {
        return set_real(value, axis, text, why);
    }
    const bool hex = axis->kind == ASSAY_AXIS_HEX;
    if (!(parse_integer(text, &value->integer) || parse_relative(of, text, &value->integer)) ||
        value->integer < axis->least || value->integer > axis->most) {
        return fail(why, EXIT_BAD_INPUT,
                    hex ? "%s=%.100s is not a whole number from 0x%" PRIX64 " to 0x%" PRIX64
                        : "%s=%.100s is not a whole number from %" PRId64 " to %" PRId64,
                    axis->name, text, axis->least, axis->most);
    }
    snprintf(value->text, sizeof value->text, hex ? "0x%" PRIX64 : "%" PRId64, value->integer);
    value->real = (double)value->integer;
    return true;
}

static const char *first_value(const settings *list, const char *key)
{
    const setting *item = settings_find(list, key);
    return item ? item->values[0] : NULL;
}

static bool read_words(settings *list, const char *words, failure *why)
{
    char *line = format_text("%s", words ? words : "");
    const bool fine = settings_add_line(list, line, why);
    free(line);
    return fine;
}

bool case_settle(problem_case *out, const assay_problem *problem, const assay_family *family,
                 uint64_t seed, const char *const *given, failure *why)
{
    *out = (problem_case){problem, family, seed, .layout.size = sizeof out->layout};
    settings presets = {0};
    bool fine = read_words(&presets, family ? family->presets : NULL, why);
    FOR_EACH (assay_axis, axis, problem->axes) {
        const char *text = given[out->value_count];
        fine = fine && set_value(out, axis, text ? text : first_value(&presets, axis->name), why);
        out->value_count++;
    }
    settings_free(&presets);
    const assay_case view = case_view(out);
    const char *objection = fine ? problem->describe(&view, &out->layout) : NULL;
    if (objection) {
        char *words = case_words(out);
        out->undefined = true;
        fine = fail(why, EXIT_BAD_INPUT, "%s: %s", words, objection);
        free(words);
    }
    return fine;
}

bool case_parse(problem_case *out, const assay_problem *problem, const char *words, failure *why)
{
    settings list = {0};
    bool fine = read_words(&list, words, why);
    if (fine) {
        const char *given[ASSAY_MAX_AXES] = {0};
        size_t count = 0;
        FOR_EACH (assay_axis, axis, problem->axes) {
            given[count++] = first_value(&list, axis->name);
        }
        const char *name = first_value(&list, "family");
        const char *seed = first_value(&list, "seed");
        const assay_family *family = name ? catalog_family(problem, name, why) : NULL;
        fine = (family || !name) &&
               case_settle(out, problem, family, seed ? strtoull(seed, NULL, 10) : 0, given, why);
    }
    settings_free(&list);
    return fine;
}

assay_case case_view(const problem_case *of)
{
    return (assay_case){sizeof(assay_case), of->values, of->value_count, of->family, of->seed};
}

static char *extended(char *words, const char *key, const char *value)
{
    char *longer = format_text("%s %s=%s", words, key, value);
    free(words);
    return longer;
}

char *case_words(const problem_case *of)
{
    char *words = format_text("%s", of->problem->name);
    for (size_t i = 0; i < of->value_count; i++) {
        words = extended(words, of->values[i].axis, of->values[i].text);
    }
    if (of->family) {
        char seed[32];
        snprintf(seed, sizeof seed, "%" PRIu64, of->seed);
        words = extended(extended(words, "family", of->family->name), "seed", seed);
    }
    return words;
}

double case_bytes(const problem_case *of)
{
    double bytes = 0;
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        bytes += (double)of->layout.arrays[i].rows * (double)of->layout.arrays[i].stride;
    }
    return bytes;
}

double case_estimate(const problem_case *of, const assay_variant *variant, int threads)
{
    if (variant->estimate) {
        const assay_case view = case_view(of);
        return variant->estimate(&view);
    }
    const double rate = variant->nominal_rate * (variant->threaded ? threads : 1);
    return rate > 0 ? (of->layout.effort > 0 ? of->layout.effort : of->layout.work) / rate : 0;
}

#include "engine/case.h"

#include "support/memory.h"
#include "support/names.h"
#include "support/shell.h"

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

/* An axis that is not given takes its value from `presets`, if they have one. */
static bool set_values(problem_case *out, const char *const *given, const settings *presets,
                       failure *why)
{
    FOR_EACH (assay_axis, axis, out->problem->axes) {
        const char *text = given[out->value_count];
        if (!set_value(out, axis, text ? text : first_value(presets, axis->name), why)) {
            return false;
        }
        out->value_count++;
    }
    return true;
}

static bool describe(problem_case *out, failure *why)
{
    const assay_case view = case_view(out);
    out->layout.size = sizeof out->layout;
    const char *objection = out->problem->describe(&view, &out->layout);
    if (objection) {
        out->input = (case_input){0}; /* its arrays may have no names yet */
        char *words = case_words(out);
        out->undefined = true;
        fail(why, EXIT_BAD_INPUT, "%s: %s", words, objection);
        free(words);
    }
    return !objection;
}

bool case_settle(problem_case *out, const assay_problem *problem, const assay_family *family,
                 uint64_t seed, const char *const *given, failure *why)
{
    *out = (problem_case){problem, family, .seed = seed};
    settings presets = {0};
    const bool fine = read_words(&presets, family ? family->presets : NULL, why) &&
                      set_values(out, given, &presets, why) && describe(out, why);
    settings_free(&presets);
    return fine;
}

bool case_sketch(problem_case *out, const assay_problem *problem, const char *const *given,
                 failure *why)
{
    const char *choices[ASSAY_MAX_AXES] = {0};
    size_t count = 0;
    FOR_EACH (assay_axis, axis, problem->axes) {
        choices[count] = axis->kind == ASSAY_AXIS_CHOICE ? given[count] : NULL;
        count++;
    }
    return case_settle(out, problem, NULL, 0, choices, why) &&
           (problem_files(problem) ||
            fail(why, EXIT_BAD_INPUT, "%s takes no input files", problem->name));
}

/* Fails with "A is 2 x 3 and B is 4 x 5, but OBJECTION". */
static bool refuse_shapes(const case_input *input, const char *objection, failure *why)
{
    char *text = allocate(1, 1);
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        const assay_shape shape = input->shapes[i];
        if (input->files[i].path) {
            text = extend_text(text, "%s%s is ", *text ? " and " : "", input->files[i].path);
            text = shape.batch == 1 ? text : extend_text(text, "%" PRId64 " x ", shape.batch);
            text = extend_text(text, "%" PRId64 " x %" PRId64, shape.rows, shape.cols);
        }
    }
    fail(why, EXIT_BAD_INPUT, "%s, but %s", text, objection);
    free(text);
    return false;
}

static bool check_measured(problem_case *of, const settings *measured, failure *why)
{
    for (const assay_value *value = of->values; value < of->values + of->value_count; value++) {
        const char *wanted = first_value(measured, value->axis);
        if (wanted && strcasecmp(wanted, value->text) != 0) {
            char *objection = format_text("that makes %s=%s, not %s=%s", value->axis, wanted,
                                          value->axis, value->text);
            refuse_shapes(&of->input, objection, why);
            free(objection);
            of->contradicted = true;
            return false;
        }
    }
    return true;
}

/* The axes that the data settles. */
static bool measure(settings *measured, const problem_case *sketch, const case_input *input,
                    failure *why)
{
    const assay_case view = case_view(sketch);
    char text[ASSAY_NOTE_SIZE] = "";
    return problem_files(sketch->problem)->measure(&view, input->shapes, text)
               ? read_words(measured, text, why)
               : refuse_shapes(input, text, why);
}

bool case_fit(problem_case *out, const assay_problem *problem, const case_input *input,
              uint64_t seed, const char *const *given, failure *why)
{
    settings measured = {0};
    bool fine = case_sketch(out, problem, given, why) && measure(&measured, out, input, why);
    *out = (problem_case){problem, .seed = seed, .input = *input};
    fine = fine && set_values(out, given, &measured, why) && check_measured(out, &measured, why) &&
           describe(out, why);
    settings_free(&measured);
    return fine;
}

bool case_refit(problem_case *out, const problem_case *of, const case_input *input, failure *why)
{
    settings measured = {0};
    const bool fine = measure(&measured, of, input, why);
    const char *given[ASSAY_MAX_AXES] = {0};
    for (size_t i = 0; i < of->value_count; i++) {
        given[i] = settings_find(&measured, of->values[i].axis) ? NULL : of->values[i].text;
    }
    settings_free(&measured);
    return fine && case_fit(out, of->problem, input, of->seed, given, why);
}

bool case_parse_for(problem_case *out, const assay_problem *problem, const case_input *input,
                    const char *words, failure *why)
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
        const char *seed_text = first_value(&list, "seed");
        const uint64_t seed = seed_text ? strtoull(seed_text, NULL, 10) : 0;
        const assay_family *family = name ? catalog_family(problem, name, why) : NULL;
        fine = input ? case_fit(out, problem, input, seed, given, why)
                     : (family || !name) && case_settle(out, problem, family, seed, given, why);
    }
    settings_free(&list);
    return fine;
}

bool case_parse(problem_case *out, const assay_problem *problem, const char *words, failure *why)
{
    return case_parse_for(out, problem, NULL, words, why);
}

bool case_next_file(const problem_case *of, int *array)
{
    *array += *array < 0 ? 1 : array_file_span(problem_files(of->problem)->kind);
    for (; *array < ASSAY_MAX_ARRAYS; ++*array) {
        const assay_use use = of->layout.arrays[*array].use;
        if (use == ASSAY_INPUT || use == ASSAY_INPUT_OUTPUT) {
            return true;
        }
    }
    return false;
}

array_file case_file(const problem_case *of, int array, const char *path)
{
    return (array_file){path, problem_files(of->problem)->kind, of->layout.arrays[array].bits};
}

char *case_file_key(const problem_case *of, int array)
{
    int first = -1;
    case_next_file(of, &first);
    return array == first ? format_text("input")
                          : format_text("input.%s", of->layout.arrays[array].name);
}

char *case_file_words(const problem_case *of, bool for_shell)
{
    char *words = allocate(1, 1);
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        const char *path = of->input.files[i].path;
        if (path) {
            char *key = case_file_key(of, i);
            char *quoted = shell_word(path);
            words = extend_text(words, " %s=%s", key, for_shell ? quoted : path);
            free(quoted);
            free(key);
        }
    }
    return words;
}

assay_case case_view(const problem_case *of)
{
    return (assay_case){sizeof(assay_case), of->values, of->value_count, of->family, of->seed};
}

char *case_words(const problem_case *of)
{
    char *words = format_text("%s", of->problem->name);
    for (size_t i = 0; i < of->value_count; i++) {
        words = extend_text(words, " %s=%s", of->values[i].axis, of->values[i].text);
    }
    char *origin =
        of->family ? format_text(" family=%s", of->family->name) : case_file_words(of, true);
    if (*origin) {
        words = extend_text(words, "%s seed=%" PRIu64, origin, of->seed);
    }
    free(origin);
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

#include "plan/case.h"

#include "device/roofline.h"
#include "formats/notice.h"
#include "plan/axis_value.h"
#include "plan/case_shapes.h"
#include "support/memory.h"
#include "support/names.h"
#include "support/shell.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *first_value(const settings *list, const char *key)
{
    const setting *item = settings_find(list, key);
    return item ? item->values[0] : NULL;
}

static bool read_args(settings *list, const char *args, failure *why)
{
    AUTO_FREE char *line = format_text("%s", args ? args : "");
    return settings_add_line(list, line, why);
}

/* An axis that is not given takes its value from `presets`, if they have one. */
static bool set_values(problem_case *out, const char *const *given, const settings *presets,
                       failure *why)
{
    FOR_EACH (assay_axis, axis, out->problem->axes) {
        const char *text = given[out->value_count];
        if (!axis_value_set(out->values, out->value_count, axis,
                            text ? text : first_value(presets, axis->name), why)) {
            return false;
        }
        out->value_count++;
    }
    return true;
}

/* The first release passed over a name that it did not know, and its plug-ins must still load. */
static bool check_ceiling(const assay_problem *problem, const char *name, failure *why)
{
    name_list own = {0};
    FOR_EACH (assay_ceiling, limit, APPENDED(problem, ceilings)) {
        if (strcmp(limit->name, name) == 0) {
            return true;
        }
        name_list_add(&own, limit->name);
    }
    if (roofline_check_ceiling(name, why)) {
        return true;
    }
    if (problem->size <= offsetof(assay_problem, ceilings)) {
        notice("%s: %s", problem->name, why->message);
        return true;
    }
    const failure unknown = *why;
    return refuse(why, "%s%s%s", unknown.message, *own.text ? ", " : "", own.text);
}

static bool describe(problem_case *out, failure *why)
{
    const assay_case view = case_view(out);
    out->layout.size = sizeof out->layout;
    const char *objection = out->problem->describe(&view, &out->layout);
    if (objection) {
        out->input = (case_input){0}; /* its arrays may have no names yet */
        AUTO_FREE char *args = case_args(out);
        out->undefined = true;
        refuse(why, "%s: %s", args, objection);
    }
    const char *limit = out->layout.ceiling;
    return !objection && (!limit || !*limit || check_ceiling(out->problem, limit, why));
}

bool case_resolve(problem_case *out, const assay_problem *problem, const assay_family *family,
                  uint64_t seed, const char *const *given, failure *why)
{
    *out = (problem_case){problem, family, .seed = seed};
    CLEANUP(settings_free) settings presets = {0};
    return read_args(&presets, family ? family->presets : NULL, why) &&
           set_values(out, given, &presets, why) && describe(out, why);
}

const assay_family *problem_family(const assay_problem *problem, const char *name, failure *why)
{
    name_list valid = {0};
    FOR_EACH (assay_family, family, problem->families) {
        if (strcasecmp(family->name, name) == 0) {
            return family;
        }
        name_list_add(&valid, family->name);
    }
    fail_unknown(why, "family", name, &valid);
    return NULL;
}

bool case_default(problem_case *out, const assay_problem *problem, const assay_family *family,
                  failure *why)
{
    return case_resolve(out, problem, family, 0, (const char *[ASSAY_MAX_AXES]){0}, why);
}

bool case_from_choices(problem_case *out, const assay_problem *problem, const char *const *given,
                       failure *why)
{
    const char *choices[ASSAY_MAX_AXES] = {0};
    size_t count = 0;
    FOR_EACH (assay_axis, axis, problem->axes) {
        choices[count] = axis->kind == ASSAY_AXIS_CHOICE ? given[count] : NULL;
        count++;
    }
    return case_resolve(out, problem, NULL, 0, choices, why);
}

/* Fails with "A is 2 x 3 and B is 4 x 5, but OBJECTION". */
static bool refuse_shapes(const case_input *input, const char *objection, failure *why)
{
    AUTO_FREE char *text = allocate(1, 1);
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        const assay_shape shape = input->shapes[i];
        if (input->files[i].path) {
            text = extend_text(text, "%s%s is ", *text ? " and " : "", input->files[i].path);
            text = shape.batch == 1 ? text : extend_text(text, "%" PRId64 " x ", shape.batch);
            text = extend_text(text, "%" PRId64 " x %" PRId64, shape.rows, shape.cols);
        }
    }
    return refuse(why, "%s, but %s", text, objection);
}

static bool check_measured(problem_case *test_case, const settings *measured, failure *why)
{
    for (const assay_value *value = test_case->values;
         value < test_case->values + test_case->value_count; value++) {
        const char *wanted = first_value(measured, value->axis);
        if (wanted && strcasecmp(wanted, value->text) != 0) {
            AUTO_FREE char *objection = format_text("that makes %s=%s, not %s=%s", value->axis,
                                                    wanted, value->axis, value->text);
            refuse_shapes(&test_case->input, objection, why);
            test_case->contradicted = true;
            return false;
        }
    }
    return true;
}

/* The axes that the data settles. */
static bool measure(settings *measured, const problem_case *partial, const case_input *input,
                    failure *why)
{
    const assay_case view = case_view(partial);
    char text[ASSAY_NOTE_SIZE] = "";
    const assay_files *files = problem_files(partial->problem);
    if (!files->measure) {
        shapes_measure(text, partial->problem, view, partial->layout.arrays, input->shapes);
    } else if (!files->measure(&view, input->shapes, text)) {
        return refuse_shapes(input, text, why);
    }
    return read_args(measured, text, why);
}

bool case_fit(problem_case *out, const assay_problem *problem, const case_input *input,
              uint64_t seed, const char *const *given, failure *why)
{
    CLEANUP(settings_free) settings measured = {0};
    bool fine = case_from_choices(out, problem, given, why) && measure(&measured, out, input, why);
    *out = (problem_case){problem, .seed = seed, .input = *input};
    fine = fine && set_values(out, given, &measured, why) && check_measured(out, &measured, why) &&
           describe(out, why);
    char text[ASSAY_NOTE_SIZE];
    return fine &&
           (problem_files(problem)->measure ||
            shapes_fit(text, out->layout.arrays, input->shapes) || refuse_shapes(input, text, why));
}

bool case_refit(problem_case *out, const problem_case *test_case, const case_input *input,
                failure *why)
{
    CLEANUP(settings_free) settings measured = {0};
    const bool fine = measure(&measured, test_case, input, why);
    const char *given[ASSAY_MAX_AXES] = {0};
    for (size_t i = 0; i < test_case->value_count; i++) {
        given[i] =
            settings_find(&measured, test_case->values[i].axis) ? NULL : test_case->values[i].text;
    }
    return fine && case_fit(out, test_case->problem, input, test_case->seed, given, why);
}

void case_given(const char **given, const assay_problem *problem, const settings *list)
{
    FOR_EACH (assay_axis, axis, problem->axes) {
        *given++ = first_value(list, axis->name);
    }
}

bool case_parse(problem_case *out, const assay_problem *problem, const case_input *input,
                const char *args, failure *why)
{
    CLEANUP(settings_free) settings list = {0};
    bool fine = read_args(&list, args, why);
    if (fine) {
        const char *given[ASSAY_MAX_AXES] = {0};
        case_given(given, problem, &list);
        const char *name = first_value(&list, "family");
        const char *seed_text = first_value(&list, "seed");
        const uint64_t seed = seed_text ? strtoull(seed_text, NULL, 10) : 0;
        const assay_family *family = name ? problem_family(problem, name, why) : NULL;
        fine = input ? case_fit(out, problem, input, seed, given, why)
                     : (family || !name) && case_resolve(out, problem, family, seed, given, why);
    }
    return fine;
}

static bool is_input_at(const problem_case *test_case, int array)
{
    return array < ASSAY_MAX_ARRAYS && array_is_read(&test_case->layout.arrays[array]);
}

bool case_next_file(const problem_case *test_case, int *array)
{
    const assay_files *files = problem_files(test_case->problem);
    const int span = array_file_span(files->kind);
    const bool is_first = *array < 0;
    *array += is_first ? 1 : span;
    while (*array < ASSAY_MAX_ARRAYS && !is_input_at(test_case, *array)) {
        ++*array;
    }
    /* A last input that lacks the partner for a file, as do the shifts of a count, is left to
     * `complete`. */
    const bool is_completed =
        !is_first && files->complete && !is_input_at(test_case, *array + span - 1);
    return *array < ASSAY_MAX_ARRAYS && !is_completed;
}

array_file case_file(const problem_case *test_case, int array, const char *path)
{
    return (array_file){path, problem_files(test_case->problem)->kind,
                        array_type(&test_case->layout.arrays[array])};
}

char *case_file_key(const problem_case *test_case, int array)
{
    int first = -1;
    case_next_file(test_case, &first);
    return array == first ? format_text("input")
                          : format_text("input.%s", test_case->layout.arrays[array].name);
}

char *case_file_args(const problem_case *test_case, bool for_shell)
{
    char *args = allocate(1, 1);
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        const char *path = test_case->input.files[i].path;
        if (path) {
            AUTO_FREE char *key = case_file_key(test_case, i);
            AUTO_FREE char *quoted = shell_word(path);
            args = extend_text(args, " %s=%s", key, for_shell ? quoted : path);
        }
    }
    return args;
}

assay_case case_view(const problem_case *test_case)
{
    return (assay_case){sizeof(assay_case), test_case->values, test_case->value_count,
                        test_case->family, test_case->seed};
}

char *case_args(const problem_case *test_case)
{
    char *args = format_text("%s", test_case->problem->name);
    for (size_t i = 0; i < test_case->value_count; i++) {
        args = extend_text(args, " %s=%s", test_case->values[i].axis, test_case->values[i].text);
    }
    AUTO_FREE char *origin = test_case->family ? format_text(" family=%s", test_case->family->name)
                                               : case_file_args(test_case, true);
    if (*origin) {
        args = extend_text(args, "%s seed=%" PRIu64, origin, test_case->seed);
    }
    return args;
}

double case_bytes(const problem_case *test_case)
{
    double bytes = 0;
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        bytes +=
            (double)test_case->layout.arrays[i].rows * (double)test_case->layout.arrays[i].stride;
    }
    return bytes;
}

double case_estimate(const problem_case *test_case, const assay_variant *variant, int threads)
{
    if (variant->estimate) {
        const assay_case view = case_view(test_case);
        return variant->estimate(&view);
    }
    const double rate = variant->nominal_rate * (variant->threaded ? threads : 1);
    return rate > 0 ? (test_case->layout.effort > 0 ? test_case->layout.effort
                                                    : test_case->layout.work) /
                          rate
                    : 0;
}

#include "results/description.h"

#include "plan/validate.h"
#include "problems/problems.h"
#include "results/runs.h"
#include "results/schema.h"

#include <math.h>

static json_t *describe_axis(const char *name)
{
    const char *label = strcmp(name, "batch") == 0  ? "batch size"
                        : strcmp(name, "cond") == 0 ? "condition number"
                                                    : name;
    return json_pack("{s:o*}", "label", json_sprintf("%s%s", name[1] ? "" : "size ", label));
}

static json_t *describe_axes(const assay_problem *problem)
{
    json_t *axes = json_object();
    FOR_EACH (assay_axis, axis, problem->axes) {
        const bool follows = axis->kind != ASSAY_AXIS_CHOICE && json_object_get(axes, axis->preset);
        json_t *entry = describe_axis(axis->name);
        json_object_set_new(entry, follows ? "follows" : "default",
                            json_stringn(axis->preset, strcspn(axis->preset, ",")));
        json_object_set_new(axes, axis->name, entry);
    }
    return axes;
}

static json_t *describe(const assay_problem *problem)
{
    json_t *axes = describe_axes(problem);
    json_t *description = json_pack("{s:s, s:o, s:s}", "size", problem->axes->name, "axes", axes,
                                    "family", problem->families->name);
    const double size = APPENDED(problem, headline_size);
    if (size > 0 && size < 0x1p63) {
        /* A manifest's reals have only six digits. */
        json_object_set_new(description, "headline_size",
                            size == floor(size) ? json_integer((json_int_t)size) : json_real(size));
    }
    FOR_EACH (assay_label, label, APPENDED(problem, labels)) {
        json_t *axis = json_object_get(axes, label->column);
        json_object_set_new(axis, "label", json_string(label->text));
        json_object_set_new(axis, "scale", label->scale > 0 ? json_real(label->scale) : NULL);
        json_object_set_new(axis, "times", json_string(label->times));
        if (label->column && strcmp(label->column, "ceiling_fraction") == 0) {
            json_object_set_new(description, "ceiling", json_string(label->text));
        }
    }
    return description;
}

json_t *description_list(const catalog *known, const plan *work)
{
    json_t *problems = json_object();
    for (size_t i = 0; i < known->count; i++) {
        json_object_set_new(problems, known->entries[i].problem->name, json_null());
    }
    for (size_t i = 0; i < work->count; i++) {
        const assay_problem *problem = work->cases[i].test_case.problem;
        if (json_is_null(json_object_get(problems, problem->name))) {
            json_object_set_new(problems, problem->name, describe(problem));
        }
    }
    return problems;
}

/* For runs that describe no problems. A built-in one is as it is now. Of any other, only the names
 * of the axes are known. They were written between `cache` and `family`; if the columns have been
 * moved since, they are those that the schema lacks. */
static json_t *describe_older(const char *name, const table *csv)
{
    const assay_problem *builtin = builtin_problem(name);
    if (builtin && strings_has(&csv->header, builtin->axes->name)) {
        return describe(builtin);
    }
    const size_t first = strings_find(&csv->header, "cache") + 1;
    const size_t end = strings_find(&csv->header, "family");
    bool moved = first >= end;
    for (size_t i = first; i < end; i++) {
        moved |= is_reserved_name(csv->header.items[i]);
    }
    json_t *axes = json_object();
    for (size_t i = 0; i < csv->header.count; i++) {
        const char *column = csv->header.items[i];
        if (*column && (moved ? !schema_has(column) : i >= first && i < end)) {
            json_object_set_new(axes, column, describe_axis(column));
        }
    }
    return json_pack("{s:s*, s:o}", "size", json_object_iter_key(json_object_iter(axes)), "axes",
                     axes);
}

json_t *description_find(const json_t *runs, const char *problem, const table *csv)
{
    json_t *description = json_object();
    json_t *unit = NULL;
    bool any_older = false;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        const json_t *problems = json_object_get(run, "problems");
        json_auto_t *own = json_deep_copy(json_object_get(problems, problem));
        json_object_update_recursive(description, own);
        any_older |= !problems;
        unit = unit ? unit : json_object_get(json_object_get(run, "error_units"), problem);
    }
    if (any_older || json_object_size(description) == 0) {
        json_t *older = describe_older(problem, csv);
        json_object_update_recursive(older, description);
        json_decref(description);
        description = older;
    }
    json_object_set(description, "error_unit", unit);
    return description;
}

string_list description_axes(const json_t *description, const table *csv)
{
    string_list axes = {0};
    const char *size = member_text(description, "size");
    if (*size && strings_has(&csv->header, size)) {
        strings_add(&axes, size);
    }
    json_t *all = json_object_get(description, "axes");
    FOR_EACH_MEMBER (name, all) {
        if (axes.count > 0 && strings_has(&csv->header, name)) {
            strings_include(&axes, name);
        }
    }
    return axes;
}

void description_add_known(string_list *problems, const json_t *runs)
{
    for (size_t i = 0; i == 0 || i < json_array_size(runs); i++) {
        json_t *own = json_object_get(json_array_get(runs, i), "problems");
        FOR_EACH_MEMBER (name, own) {
            strings_include(problems, name);
        }
        for (const assay_problem *const *known = builtin_problems; !own && *known; known++) {
            strings_include(problems, (*known)->name);
        }
    }
}

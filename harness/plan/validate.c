#include "plan/validate.h"

#include "device/roofline.h"
#include "plan/case.h"
#include "plan/params.h"
#include "support/memory.h"

#include <math.h>
#include <strings.h>

enum {
    MAX_STRUCT_SIZE = 1024, /* far above any release's, and far below a stray pointer */
    MAX_NAME = 64,          /* several go into the name of one figure */
    MAX_CHOICE = sizeof((assay_value){0}).text - 1,
    MAX_CEILING_NAME = sizeof((ceiling){0}).name - 1,
};

/* ---- Sizes ---- */

typedef struct {
    const char *name;
    size_t first, now; /* the struct's size in the first release and in this one */
} struct_kind;

#define KIND(type, last_field_at_first)                                                            \
    ((struct_kind){#type, offsetof(type, last_field_at_first) + sizeof(int64_t), sizeof(type)})

/* A later release's struct will do, as long as it leaves the fields that are new at zero. */
static bool validate_size(const void *entry, struct_kind kind, failure *why)
{
    const size_t size = *(const size_t *)entry;
    if (size < kind.first || size > MAX_STRUCT_SIZE || size % sizeof size) {
        return refuse(why, "its size is %zu, and must be set to sizeof(%s)", size, kind.name);
    }
    for (size_t byte = kind.now; byte < size; byte++) {
        if (((const char *)entry)[byte]) {
            return refuse(why,
                          "it sets fields of %s that this release lacks, so it needs a newer assay",
                          kind.name);
        }
    }
    return true;
}

/* The entries of every table begin alike. A name is printed only once its entry's size is valid. */
static bool validate_table(const void *table, const char *title, struct_kind kind, failure *why)
{
    typedef struct {
        size_t size;
        const char *name;
    } head;
    const head *entry = table;
    for (int index = 0; entry && (entry->size || entry->name); index++) {
        if (!validate_size(entry, kind, why)) {
            return fail_at(why, "%s[%d]%s", title, index,
                           index ? " (does the table end with {0}?)" : "");
        }
        entry = (const void *)((const char *)entry + entry->size);
    }
    return true;
}

/* ---- Names ---- */

#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

/* Names go into file names, CSV and commands, where a leading sign is an option or a formula. */
static bool validate_name(const char *kind, const char *name, failure *why)
{
    const size_t length = name ? strspn(name, ALPHANUMERIC "-_+") : 0;
    return (length > 0 && length <= MAX_NAME && !name[length] && !strchr("-+", *name)) ||
           refuse(why,
                  "the %s name '%.100s' must be 1 to %d letters, digits, -, _ and +, with no sign "
                  "first",
                  kind, name ? name : "", MAX_NAME);
}

/* These are the first release's columns. The list cannot grow, since a plug-in's axis may have any
 * other name. */
bool is_reserved_name(const char *name)
{
    static const char reserved[] =
        ",problem,variant,role,device,threads,cache,family,input,seed,status,check,error,bound,"
        "samples,throttled,median_s,min_s,ci_low_s,ci_high_s,total_s,rate,rate_unit,"
        "ceiling_fraction,workspace_bytes,run_id,note,sample,seconds,";
    AUTO_FREE char *word = format_text(",%s,", name);
    return strcasestr(reserved, word);
}

/* ---- Problems ---- */

static bool validate_choices(const char *choices, failure *why)
{
    for (const char *choice = choices;; choice++) {
        const size_t length = strspn(choice, ALPHANUMERIC "-_+.");
        choice += length;
        if (length == 0 || length > MAX_CHOICE || (*choice && *choice != ',')) {
            return refuse(why,
                          "its choices must be 1 to %d letters, digits, -, _, + and . each, with "
                          "only commas between",
                          MAX_CHOICE);
        }
        if (!*choice) {
            return true;
        }
    }
}

static bool validate_axis(const assay_axis *axis, failure *why)
{
    if (is_reserved_name(axis->name)) {
        return refuse(why, "the results have a column of that name already");
    }
    if (!axis->preset || axis->kind > ASSAY_AXIS_CHOICE) {
        return refuse(why, "it needs a preset, and a kind from assay_axis_kind");
    }
    return axis->kind != ASSAY_AXIS_CHOICE || validate_choices(axis->preset, why);
}

static bool validate_axes(const assay_axis *axes, failure *why)
{
    size_t count = 0;
    FOR_EACH (assay_axis, axis, axes) {
        if (!validate_name("axis", axis->name, why)) {
            return false;
        }
        if (!validate_axis(axis, why)) {
            return fail_at(why, "axis %s", axis->name);
        }
        FOR_EACH (assay_axis, other, axes) {
            if (other < axis && strcasecmp(other->name, axis->name) == 0) {
                return refuse(why, "it has the axis %s twice", axis->name);
            }
        }
        count++;
    }
    return (count > 0 && count <= ASSAY_MAX_AXES) ||
           refuse(why, "it needs 1 to %d axes", ASSAY_MAX_AXES);
}

static bool has_sound_shape(const assay_array *array)
{
    const int64_t *shape = array->shape;
    const double rows = (double)array->rows;
    switch (array->dimensions) {
    case 0:
        return true;
    case 1:
        return (array->rows == 1 && array->cols == shape[0]) ||
               (array->cols == 1 && array->rows == shape[0]);
    case 2:
        return shape[0] == array->rows && shape[1] == array->cols;
    case 3:
        return shape[0] >= 0 && (double)shape[0] * (double)shape[1] == rows &&
               shape[2] == array->cols;
    default:
        return false;
    }
}

static bool validate_arrays(const assay_array *arrays, failure *why)
{
    bool has_output = false;
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        const assay_array *array = &arrays[i];
        const bool sound = array->name && array->use <= ASSAY_INPUT_OUTPUT && array->bits > 0 &&
                           array->rows >= 0 && array->cols >= 0 &&
                           8 * (double)array->stride >= (double)array->cols * array->bits;
        if (array->use && !sound) {
            return refuse(why,
                          "describe must give arrays[%d] a name, a use, bits, sizes from 0, and a "
                          "stride of at least a row's bytes",
                          i);
        }
        const bool typed = type_name(array->type) && assay_type_bits(array->type) == array->bits;
        if (array->use && ((array->type && !typed) || !has_sound_shape(array))) {
            return refuse(why, "the type and shape of %s must agree with its bits, rows and cols",
                          array->name);
        }
        has_output |= array_is_written(array);
    }
    return has_output || refuse(why, "describe gives no output array");
}

static bool validate_file_arrays(const problem_case *test_case, failure *why)
{
    const assay_files *files = problem_files(test_case->problem);
    for (int i = -1;
         problem_checks_any_data(test_case->problem) && case_next_file(test_case, &i);) {
        const assay_array *array = &test_case->layout.arrays[i];
        const assay_type type = array_type(array);
        const bool fits[] = {[ASSAY_FILE_MATRICES] = assay_type_bits(type) == array->bits,
                             [ASSAY_FILE_TRIDIAGONAL] = type_kind(type) == 'f' &&
                                                        i + 1 < ASSAY_MAX_ARRAYS &&
                                                        array[1].use == ASSAY_INPUT,
                             [ASSAY_FILE_STRINGS] = type == ASSAY_TYPE_U8 && array->bits == 8};
        if (!fits[files->kind]) {
            return refuse(why, "its kind of file cannot hold %s", array->name);
        }
    }
    return true;
}

/* A family's default case shows the mistakes in presets and layouts that every case would have. */
static bool validate_default_case(const assay_problem *problem, const assay_family *family,
                                  failure *why)
{
    problem_case usual = {0};
    const bool settled = case_default(&usual, problem, family, why);
    return settled ? validate_arrays(usual.layout.arrays, why) && validate_file_arrays(&usual, why)
                   : usual.undefined;
}

static bool validate_families(const assay_problem *problem, failure *why)
{
    FOR_EACH (assay_family, family, problem->families) {
        if (!validate_name("family", family->name, why)) {
            return false;
        }
        if (problem_family(problem, family->name, why) != family) {
            return refuse(why, "it has the family %s twice", family->name);
        }
        if (!validate_default_case(problem, family, why)) {
            return fail_at(why, "the default case of family %s", family->name);
        }
    }
    return true;
}

static bool validate_required_fields(const assay_problem *problem, failure *why)
{
    const char *missing = !problem->describe                               ? "a describe function"
                          : !problem->generate                             ? "a generate function"
                          : !problem->check                                ? "a check function"
                          : !problem->rate_unit                            ? "a rate_unit"
                          : !problem->families || !problem->families->size ? "a family"
                                                                           : NULL;
    return !missing || refuse(why, "it needs %s", missing);
}

static bool validate_files(const assay_files *files, failure *why)
{
    return (validate_size(files, KIND(assay_files, batch), why) &&
            (files->kind == ASSAY_FILE_MATRICES ||
             (files->measure && files->kind <= ASSAY_FILE_STRINGS) ||
             refuse(why, "it needs a measure function, and a kind from assay_file_kind"))) ||
           fail_at(why, "files");
}

static bool validate_ceilings(const assay_ceiling *ceilings, failure *why)
{
    if (!validate_table(ceilings, "ceilings", KIND(assay_ceiling, measure), why)) {
        return false;
    }
    FOR_EACH (assay_ceiling, own, ceilings) {
        if (!validate_name("ceiling", own->name, why)) {
            return false;
        }
        if (roofline_check_ceiling(own->name, why) || strlen(own->name) > MAX_CEILING_NAME) {
            return refuse(why, "the ceiling %s needs a name of its own, of up to %d letters",
                          own->name, MAX_CEILING_NAME);
        }
        if (own->device > ASSAY_MEMORY_CUDA || !own->unit || !own->method ||
            !(own->measure || (own->rate > 0 && isfinite(own->rate)))) {
            return refuse(why,
                          "the ceiling %s needs a unit, a method, a device, and a rate or a "
                          "measure function",
                          own->name);
        }
    }
    return true;
}

bool validate_problem(const assay_problem *problem, failure *why)
{
    if (!validate_name("problem", problem->name, why)) {
        return false;
    }
    return (validate_table(problem->axes, "axes", KIND(assay_axis, most), why) &&
            validate_table(problem->families, "families", KIND(assay_family, data), why) &&
            validate_table(problem->variants, "variants", KIND(assay_variant, estimate), why) &&
            validate_table(APPENDED(problem, labels), "labels", KIND(assay_label, times), why) &&
            validate_ceilings(APPENDED(problem, ceilings), why) &&
            validate_required_fields(problem, why) && validate_axes(problem->axes, why) &&
            validate_files(problem_files(problem), why) && validate_families(problem, why)) ||
           fail_at(why, "problem %s", problem->name);
}

/* ---- Variants and modules ---- */

static bool validate_params(const assay_variant *variant, failure *why)
{
    const assay_param *params = APPENDED(variant, params);
    if (!validate_table(params, "params", KIND(assay_param, macro), why)) {
        return false;
    }
    FOR_EACH (assay_param, param, params) {
        if (!validate_name("parameter", param->name, why)) {
            return false;
        }
        if (param->macro && !param->preset) {
            return refuse(why, "the parameter %s is a macro, so it needs ASSAY_MACRO", param->name);
        }
        FOR_EACH (assay_param, other, params) {
            if (other < param && strcasecmp(other->name, param->name) == 0) {
                return refuse(why, "it has the parameter %s twice", param->name);
            }
        }
    }
    CLEANUP(space_free) param_space space;
    return space_of_variant(&space, variant, why);
}

bool validate_variant(const assay_variant *variant, failure *why)
{
    if (!validate_name("variant", variant->name, why)) {
        return false;
    }
    const char *missing = !variant->run                             ? "a run function"
                          : variant->role > ASSAY_ROLE_PEER         ? "a role from assay_role"
                          : variant->memory > ASSAY_MEMORY_PAGEABLE ? "a memory from assay_memory"
                                                                    : NULL;
    return missing ? refuse(why, "variant %s needs %s", variant->name, missing)
                   : validate_params(variant, why) || fail_at(why, "variant %s", variant->name);
}

bool validate_module(const assay_module *module, failure *why)
{
    if (module->version != ASSAY_PLUGIN_VERSION) {
        return refuse(why, "it has interface version %d, and this assay has %d", module->version,
                      ASSAY_PLUGIN_VERSION);
    }
    if (!validate_size(module, KIND(assay_module, problems), why)) {
        return fail_at(why, "assay_plugin");
    }
    if (!validate_table(module->problems, "problems", KIND(assay_problem, error_unit), why) ||
        !validate_table(module->variants, "variants", KIND(assay_variant, estimate), why)) {
        return false;
    }
    return (module->problems && module->problems->size) ||
           (module->variants && module->variants->size) ||
           refuse(why, "assay_plugin has neither variants nor problems");
}

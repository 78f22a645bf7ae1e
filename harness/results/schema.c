#include "results/schema.h"

#include "device/roofline.h"
#include "results/ratio.h"
#include "results/upgrade.h"
#include "support/memory.h"
#include "support/utf8.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

/* What a line is made from. A key's getter needs only the first two. */
typedef struct {
    const problem_case *test_case;
    const planned_row *row;
    const row_origin *origin;
    const outcome *result;
    summary_statistics times;
    size_t sample;
} measurement;

/* ---- Getters. Text is for the caller to free. ---- */

/* For a getter that is one expression in `m`, or printf's arguments. */
#define NUMBER_GETTER(name, value)                                                                 \
    static double name(const measurement *m)                                                       \
    {                                                                                              \
        return (double)(value);                                                                    \
    }
#define TEXT_GETTER(name, ...)                                                                     \
    static char *name(const measurement *m)                                                        \
    {                                                                                              \
        return format_text(__VA_ARGS__);                                                           \
    }

TEXT_GETTER(get_problem, "%s", m->test_case->problem->name)
TEXT_GETTER(get_variant, "%s%s", m->row->variant->name, tuning_suffix(m->row->tuning))
TEXT_GETTER(get_tuning, "%s", tuning_name(m->row->tuning))
TEXT_GETTER(get_role, "%s", role_name(m->row->variant->role))
TEXT_GETTER(get_device, "%s", device_name(variant_device(m->row->variant)))
TEXT_GETTER(get_cache, "%s", m->row->warm ? "warm" : "cold")
TEXT_GETTER(get_family, "%s", m->test_case->family ? m->test_case->family->name : "")
TEXT_GETTER(get_seed, "%" PRIu64, m->test_case->seed)
TEXT_GETTER(get_status, "%s", status_name(m->result->status))
TEXT_GETTER(get_check, "%s", m->result->verdict.check)
TEXT_GETTER(get_rate_unit, "%s", m->test_case->problem->rate_unit)
TEXT_GETTER(get_run_id, "%s", m->origin->run_id)
NUMBER_GETTER(get_error, m->result->verdict.error)
NUMBER_GETTER(get_bound, m->result->verdict.bound)
NUMBER_GETTER(get_samples, m->result->sample_count)
NUMBER_GETTER(get_median, m->times.median)
NUMBER_GETTER(get_min, m->times.least)
NUMBER_GETTER(get_ci_low, m->times.low)
NUMBER_GETTER(get_ci_high, m->times.high)
NUMBER_GETTER(get_total, m->times.median + m->result->transfer_seconds)
NUMBER_GETTER(get_rate, m->times.median > 0 ? m->test_case->layout.work / m->times.median : 0)
NUMBER_GETTER(get_sample, m->sample)
NUMBER_GETTER(get_seconds, m->result->seconds[m->sample])
NUMBER_GETTER(get_throttled, m->result->marks[m->sample].throttled)
NUMBER_GETTER(get_disturbed, m->result->marks[m->sample].disturbed)
NUMBER_GETTER(get_round, m->result->marks[m->sample].round)
NUMBER_GETTER(get_rounds, m->result->rounds)
NUMBER_GETTER(get_disturbances, m->result->disturbances)
NUMBER_GETTER(get_energy, m->result->joules > 0 ? m->result->joules : NAN)
NUMBER_GETTER(get_power, m->result->watts > 0 ? m->result->watts : NAN)
NUMBER_GETTER(get_bytes, m->test_case->layout.bytes > 0 ? m->test_case->layout.bytes : NAN)

static char *get_note(const measurement *m)
{
    return outcome_note(m->result);
}

static char *get_other_errors(const measurement *m)
{
    string_list errors = {0};
    for (int i = 0; i < ASSAY_MAX_OTHER_ERRORS; i++) {
        const assay_named_error *other = &m->result->verdict.other_errors[i];
        if (*other->name) {
            strings_take(&errors, format_text("%.15s=%.3g", other->name, other->error));
        }
    }
    return strings_join(&errors, " ");
}

static double get_threads(const measurement *m)
{
    return m->row->variant->memory == ASSAY_MEMORY_HOST ? (double)m->row->threads : NAN;
}

static char *get_params(const measurement *m)
{
    return params_text(m->row->variant, m->row->configuration, "");
}

static char *get_input(const measurement *m)
{
    AUTO_FREE char *files = case_file_args(m->test_case, false);
    return format_text("%s", *files ? strchr(files, '=') + 1 : "");
}

static double get_throttled_count(const measurement *m)
{
    double count = 0;
    for (size_t i = 0; i < m->result->sample_count; i++) {
        count += m->result->marks[i].throttled;
    }
    return count;
}

/* A variant that makes its own transfers is bound by the bus, which is not measured. */
double row_roofline(const machine *here, const problem_case *test_case, const planned_row *row)
{
    const assay_memory memory = row->variant->memory;
    return memory == ASSAY_MEMORY_PAGEABLE
               ? 0
               : roofline_seconds(here, &test_case->layout, memory, row->threads);
}

static char *get_ceiling(const measurement *m)
{
    const char *name = m->test_case->layout.ceiling;
    return format_text("%s", name ? name : "");
}

static double get_ceiling_work(const measurement *m)
{
    const assay_layout *layout = &m->test_case->layout;
    return layout->ceiling_work > 0 ? layout->ceiling_work : layout->work;
}

static double get_ceiling_fraction(const measurement *m)
{
    const double least = row_roofline(m->origin->machine, m->test_case, m->row);
    return !(least > 0) ? NAN : m->times.median > 0 ? least / m->times.median : 0;
}

static double get_device_seconds(const measurement *m)
{
    const size_t count = m->result->device_count;
    return count ? summarise(m->result->device_seconds, count).median : NAN;
}

static double get_workspace(const measurement *m)
{
    const double bytes = (double)m->result->workspace_bytes;
    return m->result->status == ROW_PASS && bytes > 0 ? bytes : NAN;
}

/* ---- The schema ---- */

typedef struct {
    const char *name;
    column_kind kind;
    enum { ALL_LINES, ALL_ROWS, CHECKED_ROWS, TIMED_ROWS, SAMPLES } lines; /* that fill it in */
    /* A COUNT or a REAL is left empty for NaN. An EXACT number may be NaN or infinite. */
    enum { TEXT, COUNT, REAL, EXACT } format;
    bool required; /* by every reader */
    double (*number)(const measurement *m);
    char *(*text)(const measurement *m);
    const char *preset;
} column;

static const char AXES[] = "the problem's axes";

/* In the order of the files. A new column goes last, and gives way to an axis of its name. */
static const column SCHEMA[] = {
    {"problem", KEY_IMPLIED, ALL_LINES, TEXT, .text = get_problem},
    {"variant", KEY_VARIANT, ALL_LINES, TEXT, .text = get_variant, .required = true},
    {"role", KEY_IMPLIED, ALL_LINES, TEXT, .text = get_role},
    {"device", KEY_IMPLIED, ALL_LINES, TEXT, .text = get_device, .required = true},
    {"threads", KEY_VARIANT, ALL_LINES, COUNT, .number = get_threads, .required = true},
    {"cache", KEY_CONDITION, ALL_LINES, TEXT, .text = get_cache, .required = true,
     .preset = "cold"},
    {AXES, KEY_IMPLIED, ALL_LINES, .format = TEXT},
    {"family", KEY_INPUT, ALL_LINES, TEXT, .text = get_family, .required = true,
     .preset = "random"},
    {"input", KEY_INPUT, ALL_LINES, TEXT, .text = get_input},
    {"seed", KEY_INPUT, ALL_LINES, TEXT, .text = get_seed, .preset = "1"},
    {"status", MEASURE, ALL_ROWS, TEXT, .text = get_status, .required = true},
    {"check", MEASURE, ALL_ROWS, TEXT, .text = get_check},
    {"error", MEASURE, CHECKED_ROWS, EXACT, .number = get_error},
    {"bound", MEASURE, CHECKED_ROWS, EXACT, .number = get_bound},
    {"samples", MEASURE, TIMED_ROWS, COUNT, .number = get_samples},
    {"throttled", MEASURE, TIMED_ROWS, COUNT, .number = get_throttled_count},
    {"median_s", MEASURE, TIMED_ROWS, REAL, .number = get_median},
    {"min_s", MEASURE, TIMED_ROWS, REAL, .number = get_min},
    {"ci_low_s", MEASURE, TIMED_ROWS, REAL, .number = get_ci_low},
    {"ci_high_s", MEASURE, TIMED_ROWS, REAL, .number = get_ci_high},
    {"total_s", MEASURE, TIMED_ROWS, REAL, .number = get_total},
    {"rate", MEASURE, TIMED_ROWS, REAL, .number = get_rate},
    {"rate_unit", MEASURE, TIMED_ROWS, TEXT, .text = get_rate_unit},
    {"ceiling_fraction", MEASURE, TIMED_ROWS, REAL, .number = get_ceiling_fraction},
    {"workspace_bytes", MEASURE, ALL_ROWS, COUNT, .number = get_workspace},
    {"sample", MEASURE, SAMPLES, COUNT, .number = get_sample},
    {"seconds", MEASURE, SAMPLES, REAL, .number = get_seconds},
    {"throttled", MEASURE, SAMPLES, COUNT, .number = get_throttled},
    {"run_id", MEASURE, ALL_LINES, TEXT, .text = get_run_id},
    {"note", MEASURE, ALL_ROWS, TEXT, .text = get_note},
    {"bytes", MEASURE, ALL_ROWS, COUNT, .number = get_bytes},
    {"disturbed", MEASURE, TIMED_ROWS, COUNT, .number = get_disturbances},
    {"disturbed", MEASURE, SAMPLES, COUNT, .number = get_disturbed},
    {"rounds", MEASURE, TIMED_ROWS, COUNT, .number = get_rounds},
    {"round", MEASURE, SAMPLES, COUNT, .number = get_round},
    {"device_s", MEASURE, TIMED_ROWS, REAL, .number = get_device_seconds},
    {"energy_j", MEASURE, TIMED_ROWS, REAL, .number = get_energy},
    {"power_w", MEASURE, TIMED_ROWS, REAL, .number = get_power},
    {"ceiling", MEASURE, TIMED_ROWS, TEXT, .text = get_ceiling},
    {"ceiling_work", MEASURE, TIMED_ROWS, REAL, .number = get_ceiling_work},
    {"params", KEY_VARIANT, ALL_LINES, TEXT, .text = get_params},
    {"tuning", KEY_VARIANT, ALL_LINES, TEXT, .text = get_tuning},
    {"other_errors", MEASURE, CHECKED_ROWS, TEXT, .text = get_other_errors},
    {0},
};

static bool gives_way(const char *name, const string_list *axes)
{
    for (size_t i = 0; i < axes->count; i++) {
        if (strcasecmp(axes->items[i], name) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_in_file(const column *c, const string_list *axes, table_kind kind)
{
    return !gives_way(c->name, axes) &&
           (c->lines == ALL_LINES || (c->lines == SAMPLES) == (kind == TABLE_SAMPLES));
}

/* The end of the schema if there is none. */
static const column *find_column(const char *name)
{
    const column *c = SCHEMA;
    while (c->name && strcmp(c->name, name) != 0) {
        c++;
    }
    return c;
}

bool schema_has(const char *name)
{
    return find_column(name)->name != NULL;
}

const char *schema_default(const char *name)
{
    const char *preset = find_column(name)->preset;
    return preset ? preset : "";
}

char *schema_path(const char *folder, const char *problem, table_kind kind)
{
    return format_text("%s/%s%s.csv", folder, problem, kind == TABLE_SAMPLES ? ".samples" : "");
}

string_list schema_axes(const assay_problem *problem)
{
    string_list axes = {0};
    FOR_EACH (assay_axis, axis, problem->axes) {
        strings_add(&axes, axis->name);
    }
    return axes;
}

void schema_add_keys(string_list *names, column_kind kind)
{
    for (const column *c = SCHEMA; c->name; c++) {
        if (c->kind == kind) {
            strings_include(names, c->name);
        }
    }
}

/* ---- Reading ---- */

tuning_part schema_tuning(const string_list *axes, const table *csv, size_t row)
{
    const char *text = gives_way("tuning", axes) ? "" : table_text(csv, row, "tuning");
    for (tuning_part part = TUNING_TRIAL; part < TUNING_PARTS; part++) {
        if (strcmp(text, tuning_name(part)) == 0) {
            return part;
        }
    }
    return TUNING_NONE;
}

/* As a command would give them. */
static char *with_params(char *name, const char *params)
{
    while (*params) {
        const size_t length = strcspn(params, " ");
        name = extend_text(name, " param.%.*s", (int)length, params);
        params += length + strspn(params + length, " ");
    }
    return name;
}

static char *with_key(char *name, const char *key, const char *value)
{
    return *value ? append_texts(name, " ", key, "=", value, NULL) : name;
}

static bool is_found_by_tuning(const column *c)
{
    return c->text == get_params || c->text == get_tuning;
}

char *schema_row_name(const char *problem, const string_list *axes, const table *csv, size_t row,
                      const string_list *omitted_keys)
{
    char *name = format_text("%s", problem);
    for (size_t i = 0; i < axes->count; i++) {
        const char *value = table_text(csv, row, axes->items[i]);
        name = with_key(name, axes->items[i],
                        *value ? value : upgrade_default(problem, axes->items[i]));
    }
    /* A winner's parameters were found, not asked for, and its variant's name says what it is. */
    const bool is_winner = schema_tuning(axes, csv, row) == TUNING_WINNER;
    for (column_kind kind = KEY_INPUT; kind <= KEY_CONDITION; kind++) {
        for (const column *c = SCHEMA; c->name; c++) {
            const bool omitted = (omitted_keys && strings_has(omitted_keys, c->name)) ||
                                 (is_winner && is_found_by_tuning(c)) || gives_way(c->name, axes);
            const char *value = c->kind == kind && !omitted ? table_text(csv, row, c->name) : "";
            if (c->text == get_params) {
                name = with_params(name, value);
            } else if (c->kind != KEY_CONDITION || strcmp(value, schema_default(c->name)) != 0) {
                name = with_key(name, c->name, value);
            }
        }
    }
    return name;
}

bool schema_check(const table *csv, const string_list *axes, failure *why)
{
    for (const column *c = SCHEMA; c->name; c++) {
        if (c->required && !table_require(csv, c->name, why)) {
            return false;
        }
        const bool is_number = c->format != TEXT && is_in_file(c, axes, TABLE_ROWS);
        for (size_t row = 0; is_number && row < csv->row_count; row++) {
            char *end = NULL;
            double value = strtod(table_text(csv, row, c->name), &end);
            if ((*end || c->format != EXACT) && !table_number(&value, csv, row, c->name, why)) {
                return false;
            }
        }
    }
    return true;
}

/* ---- Writing ---- */

/* A plug-in's text must not run as a formula in a spreadsheet. Takes the text over. */
static char *escape_formula(char *text)
{
    char *cell = format_text("%s%s", table_looks_like_formula(text) ? "'" : "", text);
    free(text);
    return utf8_make_valid(cell);
}

static bool is_timed(const measurement *m)
{
    return m->origin->timed && m->result->status == ROW_PASS;
}

static bool is_filled(const column *c, const measurement *m)
{
    return c->lines == CHECKED_ROWS ? *m->result->verdict.check != '\0'
                                    : c->lines != TIMED_ROWS || is_timed(m);
}

static char *format_cell(const column *c, const measurement *m)
{
    if (c->format == TEXT) {
        return c->kind == MEASURE ? escape_formula(c->text(m)) : c->text(m);
    }
    const double value = c->number(m);
    return c->format == EXACT ? format_text("%.17g", value)
           : isnan(value)     ? allocate(1, 1)
                              : format_text(c->format == COUNT ? "%.0f" : "%.6g", value);
}

/* A line's cells, or with no measurement the header's. */
static string_list make_line(const string_list *axes, table_kind kind, const measurement *m)
{
    string_list cells = {0};
    for (const column *c = SCHEMA; c->name; c++) {
        for (size_t i = 0; c->name == AXES && i < axes->count; i++) {
            strings_add(&cells, m ? m->test_case->values[i].text : axes->items[i]);
        }
        if (c->name != AXES && is_in_file(c, axes, kind)) {
            strings_take(&cells, m && is_filled(c, m) ? format_cell(c, m)
                                                      : format_text("%s", m ? "" : c->name));
        }
    }
    return cells;
}

string_list schema_header(const string_list *axes, table_kind kind)
{
    return make_line(axes, kind, NULL);
}

void schema_write(FILE *file, table_kind kind, const row_origin *origin,
                  const planned_case *planned, const outcome *results)
{
    CLEANUP(strings_free) string_list axes = schema_axes(planned->test_case.problem);
    if (ftell(file) == 0) {
        table_put_line(file, schema_header(&axes, kind));
    }
    for (size_t i = 0; i < planned->row_count; i++) {
        measurement m = {&planned->test_case, &planned->rows[i], origin, .result = &results[i]};
        const size_t samples = is_timed(&m) ? results[i].sample_count : 0;
        const sample_series series = {results[i].seconds, results[i].marks, samples};
        m.times = samples ? summarise_rounds(series) : m.times;
        for (; m.sample < (kind == TABLE_SAMPLES ? samples : 1); m.sample++) {
            table_put_line(file, make_line(&axes, kind, &m));
        }
    }
}

bool schema_matches(const table *csv, size_t line, const problem_case *test_case,
                    const planned_row *row)
{
    CLEANUP(strings_free) string_list axes = schema_axes(test_case->problem);
    bool same = true;
    for (const assay_value *v = test_case->values; v < test_case->values + test_case->value_count;
         v++) {
        same &= strcmp(table_text(csv, line, v->axis), v->text) == 0;
    }
    for (const column *c = SCHEMA; c->name; c++) {
        const bool is_open = row->tuning == TUNING_WINNER && is_found_by_tuning(c);
        if (c->kind != MEASURE && c->name != AXES && !gives_way(c->name, &axes) && !is_open) {
            AUTO_FREE char *cell = format_cell(c, &(measurement){test_case, .row = row});
            same &= strcmp(table_text(csv, line, c->name), cell) == 0;
        }
    }
    return same;
}

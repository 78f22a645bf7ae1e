#include "report/data/filter.h"

#include "plan/settings.h"
#include "support/memory.h"
#include "support/names.h"

#include <fnmatch.h>
#include <stdlib.h>

/* ---- Reading ---- */

bool require_column(const dataset *data, const char *column, failure *why)
{
    CLEANUP(strings_free) string_list names = {0};
    strings_include_all(&names, &data->case_keys);
    strings_include(&names, "variant");
    strings_include(&names, "threads");
    for (const data_row *row = data->storage; row < data->storage + data->stored_count; row++) {
        if (strings_has(&row->stored->csv->header, column)) {
            return true;
        }
        FOR_EACH_MEMBER (name, row->parameters) {
            strings_take_once(&names, format_text(PARAMETER_PREFIX "%s", name));
        }
    }
    name_list valid = {0};
    for (size_t i = 0; i < names.count; i++) {
        name_list_add(&valid, names.items[i]);
    }
    return strings_has(&names, column) || data->stored_count == 0 ||
           fail_unknown(why, "column", column, &valid);
}

/* A range with a step means the values that a sweep would take. */
static bool add_value(filter *f, const char *value, failure *why)
{
    double number = 0;
    const bool excludes = *value == '-' && !parse_real(value, &number);
    string_list *list = excludes ? &f->excluded : &f->wanted;
    value += excludes;
    if (strchr(value, ':') == strrchr(value, ':') || is_input_key(f->column)) {
        strings_add(list, value);
        return true;
    }
    CLEANUP(settings_free) settings expanded = {0};
    const bool fine = settings_put(&expanded, f->column, value, why);
    if (fine) {
        strings_add_all(list, &(string_list){expanded.items->values, expanded.items->count});
    }
    return fine;
}

bool filters_add(filter_list *list, const char *column, const char *values, failure *why)
{
    list->items = grow(list->items, list->count, sizeof *list->items);
    filter *added = &list->items[list->count++];
    *added = (filter){.column = format_text("%s", column)};
    AUTO_FREE char *copy = format_text("%s", values);
    bool fine = require_column(list->data, column, why);
    for (char *rest = copy; fine && rest;) {
        fine = add_value(added, strsep(&rest, ","), why);
    }
    return fine;
}

bool filters_add_setting(filter_list *list, const char *word, failure *why)
{
    const char *equals = strchr(word, '=');
    AUTO_FREE char *column = format_text("%.*s", (int)strcspn(word, "="), word);
    return equals ? filters_add(list, column, equals + 1, why)
                  : refuse(why, "'%s' is not COLUMN=VALUES", word);
}

const filter *filters_find(const filter_list *list, const char *column)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].column, column) == 0) {
            return &list->items[i];
        }
    }
    return NULL;
}

void filters_free(filter_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].column);
        strings_free(&list->items[i].wanted);
        strings_free(&list->items[i].excluded);
    }
    free(list->items);
}

/* ---- Matching ---- */

/* A single number is the range from itself to itself. */
static bool is_in_range(const char *value, const char *text)
{
    char *end = NULL;
    const double number = strtod(text, &end);
    if (!*text || *end) {
        return false;
    }
    const double first = strtod(value, &end);
    const double last = end > value && *end == ':' ? strtod(end + 1, &end) : first;
    return end > value && !*end && first <= number && number <= last;
}

static bool fits_pattern(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_NOESCAPE | FNM_CASEFOLD) == 0;
}

/* A user's file also goes by its name alone. */
static bool matches(const dataset *data, const char *column, const char *value, const data_row *row)
{
    const char *text = row_text(row, column);
    const char *slash = is_input_key(column) ? strrchr(text, '/') : NULL;
    const bool names_axis = dataset_axis(data, column) && dataset_axis(data, value);
    return strcmp(value, text) == 0 || is_in_range(value, text) || fits_pattern(value, text) ||
           (slash && fits_pattern(value, slash + 1)) || (names_axis && row_is(row, value, text));
}

/* The position of the first value that matches, or their count. */
static size_t first_match(const dataset *data, const char *column, const string_list *values,
                          const data_row *row)
{
    size_t i = 0;
    while (i < values->count && !matches(data, column, values->items[i], row)) {
        i++;
    }
    return i;
}

static bool applies_to(const filter_list *list, const filter *f, const data_row *row)
{
    const bool is_optional =
        parameter_name(f->column) || !strcmp(f->column, "threads") || !strcmp(f->column, "params");
    return list->is_strict || !is_optional || *row_text(row, f->column);
}

static bool passes(const filter_list *list, const filter *f, const data_row *row)
{
    const dataset *data = list->data;
    return !applies_to(list, f, row) ||
           ((f->wanted.count == 0 ||
             first_match(data, f->column, &f->wanted, row) < f->wanted.count) &&
            first_match(data, f->column, &f->excluded, row) == f->excluded.count);
}

bool filters_pass(const filter_list *list, const data_row *row, const char *except)
{
    bool all = true;
    for (size_t i = 0; all && i < list->count; i++) {
        const filter *f = &list->items[i];
        all = (except && strcmp(f->column, except) == 0) || passes(list, f, row);
    }
    return all;
}

static int compare_ranks(const filter_list *list, const filter *f, const data_row *a,
                         const data_row *b)
{
    const size_t first = first_match(list->data, f->column, &f->wanted, a);
    const size_t second = first_match(list->data, f->column, &f->wanted, b);
    return (first > second) - (first < second);
}

static int by_named_order(const void *left, const void *right, void *filters)
{
    const filter_list *list = filters;
    const data_row *a = *(const data_row *const *)left;
    const data_row *b = *(const data_row *const *)right;
    const filter *variants = filters_find(list, "variant");
    int order = variants ? compare_ranks(list, variants, a, b) : 0;
    for (size_t i = 0; order == 0 && i < list->count; i++) {
        order = strcmp(list->items[i].column, "seed") != 0
                    ? compare_ranks(list, &list->items[i], a, b)
                    : 0;
    }
    return order ? order : (a > b) - (a < b);
}

row_list filters_select(const filter_list *list, row_list rows)
{
    row_list kept = {0};
    FOR_EACH_ROW (row, rows) {
        if (filters_pass(list, row, NULL)) {
            rows_add(&kept, row);
        }
    }
    if (kept.count > 0) {
        qsort_r(kept.items, kept.count, sizeof(data_row *), by_named_order, (void *)list);
    }
    return kept;
}

bool filter_is_open(const filter *f)
{
    return f->wanted.count != 1 || strpbrk(f->wanted.items[0], "*?[:");
}

const char *filter_unmet(const filter_list *list, const filter *f, row_list rows)
{
    for (size_t i = 0; i < f->wanted.count; i++) {
        bool is_met = false;
        FOR_EACH_ROW (row, rows) {
            is_met = is_met || matches(list->data, f->column, f->wanted.items[i], row);
        }
        if (!is_met) {
            return f->wanted.items[i];
        }
    }
    return NULL;
}

#include "report/data/slices.h"

#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

/* Whether a key is a later axis than x and has the same value, as m has in a square case. A free
 * key follows nothing. */
static bool follows(const slice_set *all, const data_row *row, size_t key)
{
    const size_t x = all->x_key;
    return !all->is_free[key] && key > x && key < all->data->axis_count && *row->keys[x] &&
           !strcmp(row->keys[key], row->keys[x]);
}

static size_t count_following(const slice_set *all, const data_row *row)
{
    size_t count = 0;
    for (size_t key = 0; key < all->data->axis_count; key++) {
        count += follows(all, row, key);
    }
    return count;
}

/* The fixed value, the name of x, or nothing for a key that is free. */
static const char *setting_of(const slice_set *all, const slice *one, size_t key)
{
    return all->is_free[key]                 ? ""
           : follows(all, one->example, key) ? all->x
                                             : one->example->keys[key];
}

static void find_differences(slice_set *all)
{
    for (size_t key = 0; key < all->data->case_keys.count; key++) {
        all->differs[key] = false;
        for (size_t i = 1; !all->differs[key] && i < all->count; i++) {
            all->differs[key] =
                strcmp(setting_of(all, &all->items[i], key), setting_of(all, all->items, key)) != 0;
        }
    }
}

/* ---- Finding slices ---- */

/* A slice is known by its pattern, which is the set of axes that follow x, and by the values of the
 * other keys. There are few patterns, so a row finds its slices by a look-up for each. */
typedef struct {
    row_list patterns; /* a row that shows each */
    json_t *positions; /* a hash table from slices' signatures */
} slice_index;

/* That of the slice with this pattern which would hold the row, or NULL if none could. */
static char *signature(const slice_set *all, const data_row *pattern, const data_row *row)
{
    for (size_t key = 0; key < all->data->axis_count; key++) {
        if (follows(all, pattern, key) && strcmp(row->keys[key], row->keys[all->x_key]) != 0) {
            return NULL;
        }
    }
    char *text = allocate(1, 1);
    for (size_t key = 0; key < all->data->case_keys.count; key++) {
        if (!all->is_free[key]) {
            text = follows(all, pattern, key) ? append_texts(text, "\n", NULL)
                                              : append_texts(text, "\n=", row->keys[key], NULL);
        }
    }
    return text;
}

static slice *find_slice(const slice_set *all, const slice_index *index, const data_row *pattern,
                         const data_row *row)
{
    AUTO_FREE char *key = signature(all, pattern, row);
    const json_t *position = key ? json_object_get(index->positions, key) : NULL;
    return position ? &all->items[json_integer_value(position)] : NULL;
}

static void index_slice(const slice_set *all, slice_index *index, size_t position)
{
    const data_row *example = all->items[position].example;
    AUTO_FREE char *key = signature(all, example, example);
    json_object_set_new_nocheck(index->positions, key, json_integer((json_int_t)position));
}

static bool has_pattern_of(const slice_set *all, const data_row *row, const data_row *other)
{
    bool same = true;
    for (size_t key = 0; key < all->data->axis_count; key++) {
        same &= follows(all, row, key) == follows(all, other, key);
    }
    return same;
}

static void add_if_new(slice_set *all, slice_index *index, const data_row *row, size_t position)
{
    bool is_new_pattern = true;
    FOR_EACH_ROW (pattern, index->patterns) {
        if (find_slice(all, index, pattern, row)) {
            return;
        }
        is_new_pattern &= !has_pattern_of(all, row, pattern);
    }
    if (is_new_pattern) {
        rows_add(&index->patterns, row);
    }
    all->items[all->count] = (slice){row, .position = position};
    index_slice(all, index, all->count++);
}

static void add_to_slices(const slice_set *all, const slice_index *index, const data_row *row)
{
    slice *first = NULL;
    FOR_EACH_ROW (pattern, index->patterns) {
        slice *one = find_slice(all, index, pattern, row);
        if (one) {
            rows_add(&one->rows, row);
            first = !first || one < first ? one : first;
        }
    }
    if (first) {
        rows_add(&first->own, row);
    }
}

static int by_example(const void *left, const void *right)
{
    const size_t a = ((const slice *)left)->position;
    const size_t b = ((const slice *)right)->position;
    return (a > b) - (a < b);
}

/* Rows with the fewest axes equal to x become examples first. A row where batch=64 merely meets
 * n=64 then finds its slice already there, and starts none in which batch follows n. */
slice_set slices_find(const dataset *data, row_list rows, const char *x, char *const *free_keys)
{
    const string_list *keys = &data->case_keys;
    slice_set all = {data,
                     x,
                     strings_find(keys, x),
                     allocate(keys->count + 1, sizeof(bool)),
                     allocate(keys->count, sizeof(bool)),
                     .items = allocate(rows.count, sizeof(slice))};
    all.is_free[all.x_key] = true;
    for (; free_keys && *free_keys; free_keys++) {
        all.is_free[strings_find(keys, *free_keys)] = true;
    }
    slice_index index = {.positions = json_object()};
    for (size_t following = 0; following < data->axis_count; following++) {
        for (size_t i = 0; i < rows.count; i++) {
            if (count_following(&all, rows.items[i]) == following) {
                add_if_new(&all, &index, rows.items[i], i);
            }
        }
    }
    qsort(all.items, all.count, sizeof *all.items, by_example);
    for (size_t i = 0; i < all.count; i++) {
        index_slice(&all, &index, i);
    }
    FOR_EACH_ROW (row, rows) {
        add_to_slices(&all, &index, row);
    }
    rows_free(&index.patterns);
    json_decref(index.positions);
    find_differences(&all);
    return all;
}

slice_set slices_by_size(const dataset *data)
{
    return slices_find(data, data->rows, data->case_keys.items[0], NULL);
}

/* ---- Choosing among them ---- */

void slices_keep(slice_set *all, const bool *kept)
{
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (kept && kept[i]) {
            all->items[count++] = all->items[i];
        } else {
            rows_free(&all->items[i].rows);
            rows_free(&all->items[i].own);
        }
    }
    all->count = count;
    find_differences(all);
}

void slices_free(slice_set *all)
{
    slices_keep(all, NULL);
    free(all->items);
    free(all->is_free);
    free(all->differs);
}

static size_t merit(const slice_set *all, const slice *one)
{
    return rows_count_values(one->rows, all->x) * all->data->axis_count -
           count_following(all, one->example);
}

void slices_keep_longest(slice_set *all)
{
    size_t best = 0;
    size_t best_merit = 0;
    for (size_t i = 0; i < all->count; i++) {
        const size_t own = merit(all, &all->items[i]);
        if (own > best_merit) {
            best = i;
            best_merit = own;
        }
    }
    AUTO_FREE bool *kept = allocate(all->count, sizeof *kept);
    kept[best] = true;
    slices_keep(all, kept);
}

/* ---- Describing them ---- */

/* A choice's name, or a polynomial in hexadecimal, is no size. */
double x_value(const dataset *data, const char *x, const data_row *row)
{
    const char *text = row_text(row, x);
    char *end = NULL;
    const double value = strtod(text, &end);
    const json_t *axis = dataset_axis(data, x);
    const double scale = json_number_value(json_object_get(axis, "scale"));
    const double times = stored_number(row->stored, member_text(axis, "times"));
    return !*text || *end || strpbrk(text, "xXnN") || !isfinite(value)
               ? NAN
               : value * (scale > 0 ? scale : 1) * (times >= 0 ? times : 1);
}

char *slice_settings(const slice_set *all, const slice *one, settings_kind kind)
{
    const string_list *keys = &all->data->case_keys;
    string_list pairs = {0};
    for (size_t key = 0; key < keys->count; key++) {
        const char *value = setting_of(all, one, key);
        if (*value && all->differs[key] == (kind == SETTINGS_DISTINCT)) {
            strings_take(&pairs, format_text("%s=%s", keys->items[key], value));
        }
    }
    return strings_join(&pairs, ", ");
}

bool is_survey(const slice_set *all)
{
    /* More than a problem has families or operations, which each make a slice of one case. */
    enum { MOST_LONE_CASES = 32 };
    size_t lone = 0;
    for (const slice *one = all->items; one < all->items + all->count; one++) {
        bool one_size = one->own.count > 0;
        FOR_EACH_ROW (row, one->own) {
            one_size &= row->size == one->own.items[0]->size;
        }
        lone += one_size;
    }
    return lone > MOST_LONE_CASES;
}

#include "report/slices.h"

#include "support/memory.h"

#include <stdlib.h>

bool follows_size(const slice_set *all, const data_row *row, size_t key)
{
    return key > all->x_axis && key < all->data->axis_count && *row->keys[all->x_axis] &&
           !strcmp(row->keys[key], row->keys[all->x_axis]);
}

size_t count_following(const slice_set *all, const data_row *row)
{
    size_t count = 0;
    for (size_t key = 0; key < all->data->axis_count; key++) {
        count += follows_size(all, row, key);
    }
    return count;
}

static bool is_free(const slice_set *all, size_t key)
{
    return key == all->x_axis ||
           (all->mixes_families && !strcmp(all->data->case_keys.items[key], "family"));
}

static bool holds(const slice_set *all, const slice *one, const data_row *row)
{
    for (size_t key = 0; key < all->data->case_keys.count; key++) {
        const bool follows = follows_size(all, one->example, key);
        const char *value = follows ? row->keys[all->x_axis] : one->example->keys[key];
        if (strcmp(row->keys[key], value) != 0 && !is_free(all, key)) {
            return false;
        }
    }
    return true;
}

static int by_example(const void *left, const void *right)
{
    const data_row *a = ((const slice *)left)->example;
    const data_row *b = ((const slice *)right)->example;
    return (a > b) - (a < b);
}

/* Rows with the fewest axes equal to the size become examples first. A row where batch=64 merely
 * meets n=64 then finds its slice already there, and starts none in which batch follows n. */
slice_set slices_find(const dataset *data, row_list rows, size_t x_axis, bool mixes_families)
{
    slice_set all = {data, x_axis, mixes_families, .items = allocate(rows.count, sizeof(slice))};
    for (size_t following = 0; following < data->axis_count; following++) {
        FOR_EACH_ROW (row, rows) {
            bool is_new = count_following(&all, row) == following;
            for (size_t i = all.count; is_new && i > 0; i--) {
                is_new = !holds(&all, &all.items[i - 1], row);
            }
            if (is_new) {
                all.items[all.count++].example = row;
            }
        }
    }
    qsort(all.items, all.count, sizeof *all.items, by_example);
    FOR_EACH_ROW (row, rows) {
        size_t found = 0;
        for (slice *one = all.items; one < all.items + all.count; one++) {
            if (holds(&all, one, row)) {
                rows_add(&one->rows, row);
                if (found++ == 0) {
                    rows_add(&one->own, row);
                }
            }
        }
    }
    return all;
}

void slices_remove(slice_set *all, size_t index)
{
    slice *one = &all->items[index];
    free(one->rows.items);
    free(one->own.items);
    memmove(one, one + 1, (--all->count - index) * sizeof *one);
}

void slices_free(slice_set *all)
{
    while (all->count > 0) {
        slices_remove(all, all->count - 1);
    }
    free(all->items);
}

/* A choice's name, or a polynomial in hexadecimal, is no size. */
double x_value(const slice_set *all, const data_row *row)
{
    const char *text = row->keys[all->x_axis];
    char *end = NULL;
    const double value = strtod(text, &end);
    const json_t *axis = dataset_axis(all->data, all->data->case_keys.items[all->x_axis]);
    const double scale = json_number_value(json_object_get(axis, "scale"));
    const double times = stored_number(row->stored, member_text(axis, "times"));
    return *end || strpbrk(text, "xXnN")
               ? 0
               : value * (scale > 0 ? scale : 1) * (times >= 0 ? times : 1);
}

/* The fixed value, the name of the size, or nothing for a key that is free. */
static const char *setting_of(const slice_set *all, const slice *one, size_t key)
{
    return is_free(all, key)                      ? ""
           : follows_size(all, one->example, key) ? all->data->case_keys.items[all->x_axis]
                                                  : one->example->keys[key];
}

bool slices_differ_in(const slice_set *all, size_t key)
{
    for (size_t i = 1; i < all->count; i++) {
        if (strcmp(setting_of(all, &all->items[i], key), setting_of(all, all->items, key)) != 0) {
            return true;
        }
    }
    return false;
}

char *slice_settings(const slice_set *all, const slice *one, settings_kind kind)
{
    const string_list *keys = &all->data->case_keys;
    string_list pairs = {0};
    for (size_t key = 0; key < keys->count; key++) {
        const char *value = setting_of(all, one, key);
        if (*value && slices_differ_in(all, key) == (kind == SETTINGS_DISTINCT)) {
            strings_take(&pairs, format_text("%s=%s", keys->items[key], value));
        }
    }
    return strings_join(&pairs, ", ");
}

bool is_survey(const dataset *data)
{
    /* More than a problem has families or operations, which each make a slice of one case. */
    enum { MOST_LONE_CASES = 32 };
    CLEANUP(slices_free) slice_set all = slices_find(data, data->rows, 0, false);
    size_t lone = 0;
    for (const slice *one = all.items; one < all.items + all.count; one++) {
        bool one_size = one->own.count > 0;
        FOR_EACH_ROW (row, one->own) {
            one_size &= row->size == one->own.items[0]->size;
        }
        lone += one_size;
    }
    return lone > MOST_LONE_CASES;
}

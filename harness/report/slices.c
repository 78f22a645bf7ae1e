#include "report/slices.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

/* Whether a key is a later axis with the same value as the size, as m is in a square case. */
static bool equals_size(const slices *all, const dataset_row *row, size_t key)
{
    return key > all->along && key < all->data->axis_count && *row->keys[all->along] &&
           !strcmp(row->keys[key], row->keys[all->along]);
}

static size_t axes_equal_to_size(const slices *all, const dataset_row *row)
{
    size_t count = 0;
    for (size_t key = 0; key < all->data->axis_count; key++) {
        count += equals_size(all, row, key);
    }
    return count;
}

static int compare_positions(const void *left, const void *right)
{
    const size_t a = *(const size_t *)left;
    const size_t b = *(const size_t *)right;
    return (a > b) - (a < b);
}

/* Rows with the fewest axes equal to the size become models first. A row where batch=64 merely
 * meets n=64 then finds its slice already there, and starts none in which batch follows n. */
slices slices_find(const dataset *data, size_t along, bool mixes_families)
{
    slices all = {.data = data,
                  .models = allocate(data->row_count, sizeof *all.models),
                  .along = along,
                  .mixes_families = mixes_families};
    for (size_t equal = 0; equal < data->axis_count; equal++) {
        for (size_t i = 0; i < data->row_count; i++) {
            const dataset_row *row = &data->rows[i];
            if (axes_equal_to_size(&all, row) == equal &&
                slices_first_with(&all, row) == all.count) {
                all.models[all.count++] = i;
            }
        }
    }
    qsort(all.models, all.count, sizeof *all.models, compare_positions);
    return all;
}

void slices_free(slices *all)
{
    free(all->models);
}

/* The family is the first key after the axes. */
static bool is_free(const slices *all, size_t key)
{
    return key == all->along || (all->mixes_families && key == all->data->axis_count);
}

bool slice_holds(const slices *all, size_t slice, const dataset_row *row)
{
    const dataset *data = all->data;
    const dataset_row *model = &data->rows[all->models[slice]];
    for (size_t key = 0; key < data->keys.count; key++) {
        const char *value = equals_size(all, model, key) ? row->keys[all->along] : model->keys[key];
        if (!is_free(all, key) && strcmp(row->keys[key], value) != 0) {
            return false;
        }
    }
    return true;
}

size_t slices_first_with(const slices *all, const dataset_row *row)
{
    size_t slice = 0;
    while (slice < all->count && !slice_holds(all, slice, row)) {
        slice++;
    }
    return slice;
}

/* The fixed value, the name of the size, or nothing for a key that is free. */
static const char *setting(const slices *all, size_t slice, size_t key)
{
    const dataset *data = all->data;
    const dataset_row *model = &data->rows[all->models[slice]];
    if (is_free(all, key)) {
        return "";
    }
    return equals_size(all, model, key) ? data->keys.cells[all->along] : model->keys[key];
}

bool slices_differ_in(const slices *all, size_t key)
{
    for (size_t slice = 1; slice < all->count; slice++) {
        if (strcmp(setting(all, slice, key), setting(all, 0, key)) != 0) {
            return true;
        }
    }
    return false;
}

char *slice_settings(const slices *all, size_t slice, settings_kind kind)
{
    const words *keys = &all->data->keys;
    words settings = {0};
    for (size_t key = 0; key < keys->count; key++) {
        const char *value = setting(all, slice, key);
        if (*value && slices_differ_in(all, key) == (kind == SETTINGS_DISTINCT)) {
            words_take(&settings, format_text("%s=%s", keys->cells[key], value));
        }
    }
    return words_into_line(&settings, ", ");
}

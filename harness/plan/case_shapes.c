#include "plan/case_shapes.h"

#include "formats/dense_matrix.h"

#include <inttypes.h>
#include <stdio.h>

enum { SIDES = 3 };

static int64_t side_of(assay_shape shape, int side)
{
    return (int64_t[SIDES]){shape.batch, shape.rows, shape.cols}[side];
}

static int64_t array_side(const assay_array *array, int side)
{
    const dense_matrix view = dense_matrix_of(array);
    return side_of(dense_matrix_shape(&view), side);
}

/* A list may come as a row or as a column. */
static int64_t file_side(assay_shape file, const assay_array *array, int side)
{
    const bool is_row = dense_matrix_of(array).is_list && file.rows == 1;
    return side_of(is_row ? (assay_shape){true, file.batch, file.cols, 1} : file, side);
}

/* A side is an axis if it has the axis's value, and follows when that changes by `step`. Returns
 * the length of that side in its file, or -1. */
static int64_t length_in_file(const assay_array *arrays, const assay_array *stepped, int64_t value,
                              int step, const assay_shape *shapes)
{
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        for (int side = 0; shapes[i].given && side < SIDES; side++) {
            if (array_side(&arrays[i], side) == value &&
                array_side(&stepped[i], side) == value + step) {
                return file_side(shapes[i], &arrays[i], side);
            }
        }
    }
    return -1;
}

void shapes_measure(char *text, const assay_problem *problem, assay_case partial,
                    const assay_array *arrays, const assay_shape *shapes)
{
    assay_value values[ASSAY_MAX_AXES];
    partial.values = memcpy(values, partial.values, partial.value_count * sizeof *values);
    assay_value *value = values;
    FOR_EACH (assay_axis, axis, problem->axes) {
        const assay_value usual = *value;
        const int step = usual.integer < axis->most ? 1 : -1;
        value->real = (double)(value->integer += step);
        assay_layout stepped = {.size = sizeof stepped};
        const bool varies = axis->kind == ASSAY_AXIS_INTEGER && axis->least < axis->most &&
                            !problem->describe(&partial, &stepped);
        const int64_t length =
            varies ? length_in_file(arrays, stepped.arrays, usual.integer, step, shapes) : -1;
        if (length >= 0) {
            const size_t used = strlen(text);
            snprintf(text + used, ASSAY_NOTE_SIZE - used, " %s=%" PRId64, axis->name, length);
        }
        *value++ = usual;
    }
}

bool shapes_fit(char *text, const assay_array *arrays, const assay_shape *shapes)
{
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        const assay_array *array = &arrays[i];
        for (int side = 0; shapes[i].given && side < SIDES; side++) {
            if (array_side(array, side) != file_side(shapes[i], array, side)) {
                snprintf(text, ASSAY_NOTE_SIZE,
                         "with these axes %s must have %" PRId64 " %s; KEY=VALUE sets an axis",
                         array->name, array_side(array, side),
                         (const char *[SIDES]){"matrices", "rows", "columns"}[side]);
                return false;
            }
        }
    }
    return true;
}

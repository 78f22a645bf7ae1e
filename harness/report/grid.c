#include "report/grid.h"

#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool same_line(const dataset *data, const dataset_row *a, const dataset_row *b)
{
    bool same = a->folder == b->folder;
    for (size_t key = 0; same && key < data->keys.count; key++) {
        same = !strcmp(a->keys[key], b->keys[key]);
    }
    return same;
}

static size_t find_line(const grid *layout, const dataset_row *row)
{
    const dataset *data = layout->data;
    size_t i = 0;
    while (i < layout->line_count && !same_line(data, &data->rows[layout->lines[i].example], row)) {
        i++;
    }
    return i;
}

static size_t find_column(const grid *layout, const dataset_row *row)
{
    for (size_t i = 0; i < layout->column_count; i++) {
        const dataset_row *other = &layout->data->rows[layout->columns[i]];
        if (!strcmp(other->variant, row->variant) && !strcmp(other->threads, row->threads)) {
            return i;
        }
    }
    return layout->column_count;
}

/* A variant that the first cases lack still stands after the one that it follows in its own. */
static void add_column(grid *layout, size_t index)
{
    const dataset *data = layout->data;
    const dataset_row *row = &data->rows[index];
    const bool follows = index > 0 && same_line(data, row - 1, row);
    const size_t at = follows ? find_column(layout, row - 1) + 1 : layout->column_count;
    size_t *column = &layout->columns[at];
    memmove(column + 1, column, (layout->column_count++ - at) * sizeof *column);
    *column = index;
}

static int compare_lines(const void *left, const void *right, void *rows)
{
    const grid_line *a = left;
    const grid_line *b = right;
    /* fmax puts a missing size first. */
    const double size_a = fmax(((const dataset_row *)rows)[a->example].size, 0);
    const double size_b = fmax(((const dataset_row *)rows)[b->example].size, 0);
    if (a->slice != b->slice) {
        return a->slice < b->slice ? -1 : 1;
    }
    if (size_a != size_b) {
        return size_a < size_b ? -1 : 1;
    }
    return (a->example > b->example) - (a->example < b->example);
}

grid grid_arrange(const slices *slicing)
{
    const dataset *data = slicing->data;
    grid layout = {.data = data,
                   .slicing = slicing,
                   .lines = allocate(data->row_count, sizeof *layout.lines),
                   .line_of_row = allocate(data->row_count, sizeof *layout.line_of_row),
                   .columns = allocate(data->row_count, sizeof *layout.columns)};
    for (size_t i = 0; i < data->row_count; i++) {
        const dataset_row *row = &data->rows[i];
        if (find_column(&layout, row) == layout.column_count) {
            add_column(&layout, i);
        }
        if (find_line(&layout, row) == layout.line_count) {
            layout.lines[layout.line_count++] = (grid_line){i, slices_first_with(slicing, row)};
        }
    }
    qsort_r(layout.lines, layout.line_count, sizeof *layout.lines, compare_lines, data->rows);
    layout.cells = allocate(layout.line_count * layout.column_count, sizeof *layout.cells);
    for (size_t i = 0; i < data->row_count; i++) {
        const size_t line = layout.line_of_row[i] = find_line(&layout, &data->rows[i]);
        layout.cells[line * layout.column_count + find_column(&layout, &data->rows[i])] = i + 1;
    }
    return layout;
}

void grid_free(grid *layout)
{
    free(layout->lines);
    free(layout->columns);
    free(layout->line_of_row);
    free(layout->cells);
}

size_t grid_line_of(const grid *layout, const dataset_row *row)
{
    return layout->line_of_row[row - layout->data->rows];
}

const dataset_row *grid_cell(const grid *layout, size_t line, size_t column)
{
    const size_t cell = layout->cells[line * layout->column_count + column];
    return cell ? &layout->data->rows[cell - 1] : NULL;
}

bool grid_shows(const grid *layout, const dataset_row *row)
{
    return grid_cell(layout, grid_line_of(layout, row), find_column(layout, row)) == row;
}

bool grid_is_survey(const grid *layout)
{
    /* More than a problem has families or operations, which each make a slice of one case. */
    enum { MOST_LONE_CASES = 32 };
    size_t lone = 0;
    for (size_t first = 0, end = 0; first < layout->line_count; first = end) {
        while (end < layout->line_count && layout->lines[end].slice == layout->lines[first].slice) {
            end++;
        }
        const dataset_row *rows = layout->data->rows;
        lone +=
            rows[layout->lines[first].example].size == rows[layout->lines[end - 1].example].size;
    }
    return lone > MOST_LONE_CASES;
}

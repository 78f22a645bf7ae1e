#include "report/request/grid.h"

#include "support/memory.h"

#include <stdlib.h>

/* ---- Lines ---- */

typedef struct {
    const data_row *row;
    double x;
    size_t position;
} line;

/* Names are NaN, and keep their order. */
static int by_x(const void *left, const void *right)
{
    const line *a = left;
    const line *b = right;
    const double difference = fmax(a->x, -1) - fmax(b->x, -1);
    return difference != 0 ? (difference > 0) - (difference < 0)
                           : (a->position > b->position) - (a->position < b->position);
}

static void add_lines(grid *g, const selection *s, row_list rows)
{
    CLEANUP(groups_free) row_list *places = rows_by(rows, s->x);
    AUTO_FREE line *lines = allocate(rows.count, sizeof *lines);
    size_t count = 0;
    FOR_EACH_GROUP (place, places) {
        lines[count] = (line){place->items[0], x_value(s->data, s->x, place->items[0]), count};
        count++;
    }
    qsort(lines, count, sizeof *lines, by_x);
    for (size_t i = 0; i < count; i++) {
        rows_add(&g->lines, lines[i].row);
    }
}

/* Slice after slice, each along x. */
static void choose_lines(grid *g, const selection *s)
{
    CLEANUP(slices_free)
    slice_set slices = slices_find(s->data, s->data->rows, s->x, (char *[]){"seed", NULL});
    for (size_t key = 0; key < s->data->case_keys.count; key++) {
        if (slices.differs[key]) {
            strings_add(&g->keys, s->data->case_keys.items[key]);
        }
    }
    strings_add(&g->keys, s->x);
    g->shared = slice_settings(&slices, slices.items, SETTINGS_SHARED);
    for (const slice *one = slices.items; one < slices.items + slices.count; one++) {
        add_lines(g, s, one->own);
    }
}

/* ---- Cells ---- */

/* One seed's time must not hide another's wrong answer. */
static cell pool_cell(const selection *s, row_list rows, bool is_rival)
{
    const measure y = {s->chosen.y, RIVAL_CHOSEN};
    cell c = {measure_pool(y, rows), .row = rows.count == 1 ? rows.items[0] : NULL, .status = "-"};
    c.shown =
        is_rival ? measure_pool((measure){.quantity = &QUANTITIES[QUANTITY_TIME]}, rows) : c.value;
    FOR_EACH_ROW (row, rows) {
        c.is_doubtful |= measure_is_doubtful(y, row);
        c.status = row->stored->status == ROW_SKIP ? row_text(row, "status") : c.status;
        if (stored_failed(row->stored)) {
            return (cell){.value.value = NAN,
                          .shown.value = NAN,
                          .row = row,
                          .status = row_text(row, "status")};
        }
    }
    return c;
}

static void fill_column(grid *g, const selection *s, size_t column, const json_t *line_of)
{
    for (size_t i = 0; i <= g->lines.count; i++) {
        g->cells[i * g->column_count + column] =
            (cell){.value.value = NAN, .shown.value = NAN, .status = "-"};
    }
    const bool is_rival = is_ratio_to_itself(s->chosen.y, g->columns[column]);
    CLEANUP(groups_free) row_list *groups = rows_group(g->columns[column], false, g->keys.items);
    FOR_EACH_GROUP (rows, groups) {
        AUTO_FREE char *key = row_key(rows->items[0], false, g->keys.items);
        const size_t i = (size_t)json_integer_value(json_object_get(line_of, key));
        g->cells[i * g->column_count + column] = pool_cell(s, *rows, is_rival);
    }
}

static bool is_complete(const grid *g, size_t line_index)
{
    bool all = true;
    for (size_t column = 0; column < g->column_count; column++) {
        all &= g->cells[line_index * g->column_count + column].value.value > 0;
    }
    return all;
}

/* Means over different cases could not be compared. */
static void add_means(grid *g)
{
    AUTO_FREE estimate *values = allocate(g->lines.count, sizeof *values);
    AUTO_FREE estimate *shown = allocate(g->lines.count, sizeof *shown);
    for (size_t column = 0; column < g->column_count; column++) {
        cell *mean = &g->cells[g->lines.count * g->column_count + column];
        g->common = 0;
        for (size_t i = 0; i < g->lines.count; i++) {
            const cell *c = &g->cells[i * g->column_count + column];
            if (is_complete(g, i)) {
                values[g->common] = c->value;
                shown[g->common++] = c->shown;
                mean->is_doubtful |= c->is_doubtful;
            }
        }
        mean->value = geometric_mean(values, g->common);
        mean->shown = geometric_mean(shown, g->common);
    }
}

/* ---- The best ---- */

/* Two cells tie if the 95% interval of their ratio holds 1. Where that ratio is the ratio of two
 * rows' times, their samples give it. */
static bool ties(const cell *best, const cell *other)
{
    const double gap = fabs(log(best->value.value / other->value.value));
    if (best->row && other->row && best->row->stored->sample_count > 1 &&
        other->row->stored->sample_count > 1) {
        const estimate speedup = speedup_over(best->row, other->row);
        if (fabs(log(speedup.value) - gap) < 1e-4) {
            return speedup.low <= 1;
        }
    }
    const estimate upper = best->value.value > other->value.value ? best->value : other->value;
    const estimate lower = best->value.value > other->value.value ? other->value : best->value;
    return gap <= hypot(log(upper.value / upper.low), log(lower.high / lower.value));
}

/* A line with one value has no best. */
static void mark_best(cell *cells, size_t count, bool less_is_better)
{
    const cell *best = NULL;
    size_t values = 0;
    for (const cell *c = cells; c < cells + count; c++) {
        values += c->value.value > 0;
        if (c->value.value > 0 &&
            (!best || (c->value.value < best->value.value) == less_is_better)) {
            best = c;
        }
    }
    for (cell *c = cells; best && values > 1 && c < cells + count; c++) {
        c->is_best = c->value.value > 0 && ties(best, c);
    }
}

grid grid_of(const selection *s)
{
    const string_list keys = curve_keys(&s->chosen, s->data, s->x);
    grid g = {keys, .columns = rows_group(s->data->rows, true, keys.items)};
    g.column_count = groups_count(g.columns);
    choose_lines(&g, s);
    json_auto_t *line_of = json_object();
    for (size_t i = 0; i < g.lines.count; i++) {
        AUTO_FREE char *key = row_key(g.lines.items[i], false, g.keys.items);
        json_object_set_new_nocheck(line_of, key, json_integer((json_int_t)i));
    }
    g.cells = allocate((g.lines.count + 1) * g.column_count, sizeof *g.cells);
    for (size_t column = 0; column < g.column_count; column++) {
        fill_column(&g, s, column, line_of);
    }
    add_means(&g);
    for (size_t i = 0; i <= g.lines.count; i++) {
        mark_best(&g.cells[i * g.column_count], g.column_count, s->chosen.y->less_is_better);
    }
    return g;
}

void grid_free(grid *g)
{
    strings_free(&g->column_keys);
    groups_free(&g->columns);
    rows_free(&g->lines);
    strings_free(&g->keys);
    free(g->shared);
    free(g->cells);
}

/* A panel is reduced by recursive Gauss-Jordan elimination that leaves its transform in place of
 * its pivot columns (see strip_job), so an update is a product, with no triangular solve.
 *
 * Rows stay put and free columns count as zero rows of the product. So no size depends on the rank
 * until the panel is done, and a GPU runs it without waiting for the host.
 */
#include "field/panel.h"

#include "core/bytes.h"
#include "core/call.h"

int64_t strip_columns(const algebra *with)
{
    return strip_width(with->field->bits) / with->field->bits;
}

matrix columns_of(const algebra *with, matrix m, column_range range)
{
    const int bits = with->field->bits;
    return matrix_columns(m, range.first * bits, (range.end - range.first) * bits);
}

/* Adds multiples of the target's pivot rows to so many of its rows. */
static void add_pivot_rows(const algebra *with, const trailing_rows *rest, column_range panel,
                           matrix target, int64_t first_row, int64_t rows)
{
    const matrix factors = columns_of(with, rest->rows, panel);
    algebra_multiply(with, (product){.c = matrix_rows(target, first_row, rows),
                                     .a = matrix_rows(factors, first_row, rows),
                                     .b = target,
                                     .b_rows = rest->pivot_rows + panel.first,
                                     .add = true});
}

void panel_apply(const algebra *with, const trailing_rows *rest, column_range panel, matrix target)
{
    add_pivot_rows(with, rest, panel, target, 0, rest->searched);
    add_pivot_rows(with, rest, panel, target, rest->searched, target.rows);
}

/* All the rows of `rest` are searched. */
static void factor(const algebra *with, const trailing_rows *rest, column_range all,
                   bool transform_wanted)
{
    const device_kernels *device = with->kernels->device;
    const int64_t leaf =
        strip_columns(with) *
        (device->leaf_strips ? device->leaf_strips(with->context, rest->rows.rows) : 1);
    if (all.end - all.first > leaf) {
        const column_range left = {all.first,
                                   all.first + round_up((all.end - all.first) / 2, leaf)};
        const column_range right = {left.end, all.end};
        factor(with, rest, left, true);
        panel_apply(with, rest, left, columns_of(with, rest->rows, right));
        factor(with, rest, right, transform_wanted);
        if (transform_wanted) {
            panel_apply(with, rest, right, columns_of(with, rest->rows, left));
        }
    } else if (!failed(with->context)) {
        const workspace_mark mark = workspace_top(with->context);
        with->kernels->factor_strip(with, &(strip_job){.strip = columns_of(with, rest->rows, all),
                                                       .pivot_rows = rest->pivot_rows + all.first,
                                                       .taken = rest->taken,
                                                       .counters = rest->counters});
        workspace_release(with->context, mark);
    }
}

void panel_factor(const algebra *with, const trailing_rows *rest, column_range panel,
                  bool transform_wanted, int32_t *pivot_rows)
{
    const place where = algebra_place(with);
    trailing_rows top = *rest;
    top.rows = matrix_rows(rest->rows, 0, rest->searched);
    fill_bytes(with->context, where, rest->counters, 0,
               (int64_t)sizeof *rest->counters + rest->searched);
    factor(with, &top, panel, transform_wanted);
    fetch_bytes(with->context, where, pivot_rows + panel.first, rest->pivot_rows + panel.first,
                (panel.end - panel.first) * (int64_t)sizeof *pivot_rows);
}

/* The rows that were not searched hold no further pivot if eliminating the known pivots from them
 * would leave nothing in the free columns. */
bool panel_is_complete(const algebra *with, const trailing_rows *rest, column_range panel,
                       const int32_t *pivot_rows)
{
    const int bits = with->field->bits;
    const int64_t per_word = 64 / bits;
    const int64_t most_words = (panel.end - panel.first) / per_word;
    const workspace_mark mark = workspace_top(with->context);
    int32_t *words = new_indices(with, most_words);
    uint64_t *masks = workspace_take(with->context, ON_HOST, most_words * (int64_t)sizeof *masks);
    int64_t count = 0;
    for (int64_t column = panel.first; column < panel.end && !failed(with->context); column++) {
        if (pivot_rows[column] >= 0) {
            continue;
        }
        if (count == 0 || words[count - 1] != column / per_word) {
            words[count] = (int32_t)(column / per_word);
            masks[count++] = 0;
        }
        masks[count - 1] |= ((UINT64_C(1) << bits) - 1) << column % per_word * bits;
    }
    bool complete = true;
    if (count > 0) {
        const matrix free_part =
            workspace_matrix(with->context, algebra_place(with), rest->rows.rows, 64 * count);
        algebra_gather(with, (gather){.to = free_part,
                                      .from = rest->rows,
                                      .words = share_indices(with, words, count),
                                      .masks = share(with, masks, count * (int64_t)sizeof *masks)});
        add_pivot_rows(with, rest, panel, free_part, rest->searched, free_part.rows);
        complete = is_zero(with, matrix_rows(free_part, rest->searched, free_part.rows));
    }
    workspace_release(with->context, mark);
    return complete;
}

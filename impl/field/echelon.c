/* Rank-revealing elimination in which nearly all the work is products.
 *
 * The matrix is taken a panel of columns at a time (see panel.c). After each, the host learns its
 * pivots and moves their rows up to the earlier ones.
 */
#include "field/echelon.h"

#include "core/bytes.h"
#include "core/call.h"
#include "field/lookahead.h"

#include <string.h>

enum {
    /* In a matrix only so many panels high, the top rows are too large a part to save much. */
    MIN_TOP_FIRST_PANELS = 8,
    /* Products on the GPU are near their peak from this depth. A wider panel lengthens the chain
     * that look-ahead cannot hide, so it has to be a smaller part of the matrix. */
    EFFICIENT_DEPTH = 1024,
};

typedef struct {
    trailing_rows rest;
    lookahead update; /* by the panel before */
    bool top_first;   /* so far, every panel has had its pivots in its top rows */
} progress;

/* Wide panels make efficient products, but cost extra work inside, and their update needs up to
 * three times its operands as scratch. That is kept below the size of A. */
static int64_t panel_columns(const algebra *with, int64_t rows, int64_t columns, int64_t extra)
{
    int64_t affordable = rows * columns / larger(1, 4 * (rows + columns + extra));
    if (algebra_place(with) == ON_DEVICE && affordable > EFFICIENT_DEPTH) {
        affordable = larger(affordable / 2, EFFICIENT_DEPTH);
    }
    int64_t panel = with->kernels->device->min_panel_strips * strip_columns(with);
    while (2 * panel <= smaller(affordable, with->kernels->device->max_panel)) {
        panel *= 2;
    }
    return panel;
}

bool echelon_begin(echelon *form, const algebra *with, matrix a, int64_t extra_width)
{
    const int bits = with->field->bits;
    const int64_t columns = round_up(a.width / bits, strip_columns(with));
    const int64_t panel = with->kernels->reduce
                              ? larger(columns, 1)
                              : panel_columns(with, a.rows, columns, extra_width / bits);
    *form = (echelon){.columns = columns, .panel = panel};
    form->work = workspace_matrix(with->context, algebra_place(with), a.rows,
                                  columns * bits + round_up(extra_width, 8));
    form->pivot_rows = new_indices(with, columns);
    form->origins = new_indices(with, a.rows);
    form->panel_ranks = new_indices(with, divide_up(columns, panel));
    if (failed(with->context)) {
        return false;
    }
    algebra_gather(
        with, (gather){.to = columns_of(with, form->work, (column_range){0, columns}), .from = a});
    memset(form->pivot_rows, -1, (size_t)columns * sizeof *form->pivot_rows);
    for (int32_t row = 0; row < a.rows; row++) {
        form->origins[row] = row;
    }
    return true;
}

matrix echelon_extra(const echelon *form, const algebra *with)
{
    return matrix_columns(form->work, form->columns * with->field->bits, form->work.width);
}

static int64_t count_pivots(const echelon *form, int64_t first, int64_t end)
{
    int64_t count = 0;
    for (int64_t column = first; column < end; column++) {
        count += form->pivot_rows[column] >= 0;
    }
    return count;
}

/* Exchanges rows pairs[2i] and pairs[2i + 1] of `m`. */
static void swap_rows(const algebra *with, matrix m, const int32_t *pairs, int64_t length)
{
    int32_t *partners = new_indices(with, length);
    if (!partners || length == 0) {
        return;
    }
    for (int64_t i = 0; i < length; i++) {
        partners[i] = pairs[i ^ 1];
    }
    const matrix lifted = workspace_matrix(with->context, algebra_place(with), length, m.width);
    const int32_t *sources = share_indices(with, pairs, length);
    const int32_t *targets = share_indices(with, partners, length);
    algebra_gather(with, (gather){.to = lifted, .from = m, .rows = sources});
    algebra_gather(with, (gather){.to = m, .from = lifted, .to_rows = targets});
}

/* Brings a panel's pivot rows, which so far count from the first row without a pivot, up to the
 * earlier ones. Their order does not matter, so in a dense matrix hardly any has to move. */
static void permute_pivot_rows(echelon *form, const algebra *with, int64_t first, int64_t end)
{
    const int64_t found = count_pivots(form, first, end);
    const int32_t top = (int32_t)form->rank;
    const workspace_mark mark = workspace_top(with->context);
    int32_t *pairs = new_indices(with, 2 * found);
    bool *in_place = workspace_take(with->context, ON_HOST, found);
    if (failed(with->context)) {
        return;
    }
    memset(in_place, false, (size_t)found);
    for (int64_t column = first; column < end; column++) {
        const int32_t row = form->pivot_rows[column];
        if (row >= 0 && row < found) {
            in_place[row] = true;
        }
    }
    int64_t length = 0;
    int32_t vacancy = 0;
    for (int32_t *row = form->pivot_rows + first; row < form->pivot_rows + end; row++) {
        if (*row >= found) {
            while (in_place[vacancy]) {
                vacancy++;
            }
            const int32_t origin = form->origins[top + *row];
            form->origins[top + *row] = form->origins[top + vacancy];
            form->origins[top + vacancy] = origin;
            pairs[length++] = top + *row;
            pairs[length++] = top + vacancy;
            *row = vacancy++;
        }
        *row += *row >= 0 ? top : 0;
    }
    /* To the left of the panel, these rows are zero wherever it matters. */
    swap_rows(with, matrix_columns(form->work, first * with->field->bits, form->work.width), pairs,
              length);
    workspace_release(with->context, mark);
    form->rank += found;
}

/* Tells the update where permute_pivot_rows has moved the pivot rows. */
static void resend_pivots(const echelon *form, const algebra *with, const trailing_rows *rest,
                          column_range panel)
{
    const int32_t top = (int32_t)(form->work.rows - rest->rows.rows);
    const int64_t count = panel.end - panel.first;
    const workspace_mark mark = workspace_top(with->context);
    int32_t *rows = new_indices(with, count);
    for (int64_t i = 0; rows && i < count; i++) {
        const int32_t row = form->pivot_rows[panel.first + i];
        rows[i] = row < 0 ? -1 : row - top;
    }
    send_bytes(with->context, algebra_place(with), rest->pivot_rows + panel.first, rows,
               count * (int64_t)sizeof *rows);
    workspace_release(with->context, mark);
}

/* In a dense matrix, a few more rows than a panel has columns hold all its pivots. Searching only
 * those takes most of the panel's products out of the chain from one pivot to the next. */
static int64_t rows_to_search(const echelon *form, const algebra *with, const progress *state,
                              int64_t rows)
{
    const int64_t top = form->panel + strip_columns(with);
    return state->top_first && rows >= 2 * top ? top : rows;
}

/* Factors the panel in its top rows. If those prove too few, leaves it as it was and says so. */
static bool factor_top_rows(echelon *form, const algebra *with, progress *state, column_range panel)
{
    assay_context *context = with->context;
    const trailing_rows *rest = &state->rest;
    const matrix top = columns_of(with, matrix_rows(rest->rows, 0, rest->searched), panel);
    const workspace_mark mark = workspace_top(context);
    const matrix saved = workspace_matrix(context, algebra_place(with), top.rows, top.width);
    algebra_gather(with, (gather){.to = saved, .from = top});
    panel_factor(with, rest, panel, true, form->pivot_rows);
    const bool complete = panel_is_complete(with, rest, panel, form->pivot_rows);
    if (!complete) {
        algebra_gather(with, (gather){.to = top, .from = saved});
        fill_bytes(context, algebra_place(with), rest->pivot_rows + panel.first, -1,
                   (panel.end - panel.first) * (int64_t)sizeof *rest->pivot_rows);
    }
    workspace_release(context, mark);
    return complete;
}

/* Updates the next panel now. The columns beyond it may be left to run beside its factoring. */
static void update_right(echelon *form, const algebra *with, progress *state, column_range panel)
{
    const trailing_rows *rest = &state->rest;
    const int64_t rows_left = rest->rows.rows - count_pivots(form, panel.first, panel.end);
    const column_range next = {panel.end, smaller(panel.end + form->panel, form->columns)};
    const column_range beyond = {next.end, form->work.width / with->field->bits};
    const int updaters =
        next.end > next.first && rows_left > 0
            ? lookahead_share(with, rest->rows.rows, beyond.end - beyond.first,
                              next.end - next.first, rows_to_search(form, with, state, rows_left))
            : 0;
    const column_range now = {next.first, updaters ? next.end : beyond.end};
    panel_apply(with, rest, panel, columns_of(with, rest->rows, now));
    permute_pivot_rows(form, with, panel.first, panel.end);
    if (updaters) {
        resend_pivots(form, with, rest, panel);
        state->update =
            lookahead_begin(with, rest, panel, columns_of(with, rest->rows, beyond), updaters);
    }
}

static void reduce_panel(echelon *form, const algebra *with, progress *state, int64_t first)
{
    const column_range panel = {first, smaller(first + form->panel, form->columns)};
    trailing_rows *rest = &state->rest;
    rest->rows = matrix_rows(form->work, form->rank, form->work.rows);
    rest->searched = rows_to_search(form, with, state, rest->rows.rows);
    if (rest->searched == rest->rows.rows || !factor_top_rows(form, with, state, panel)) {
        state->top_first = false;
        rest->searched = rest->rows.rows;
        panel_factor(with, rest, panel, panel.end * with->field->bits < form->work.width,
                     form->pivot_rows);
    }
    lookahead_end(with, &state->update);
    if (count_pivots(form, panel.first, panel.end) > 0) {
        update_right(form, with, state, panel);
    }
}

/* Whether the first strip's pivots are nearly all in as many rows. That spares other matrices the
 * cost of finding out with a whole panel. */
static bool begins_dense(echelon *form, const algebra *with, trailing_rows rest)
{
    const column_range strip = {0, strip_columns(with)};
    const workspace_mark mark = workspace_top(with->context);
    rest.searched = strip.end;
    rest.rows = workspace_matrix(with->context, algebra_place(with), rest.searched,
                                 strip_width(with->field->bits));
    algebra_gather(with, (gather){.to = rest.rows, .from = form->work});
    panel_factor(with, &rest, strip, false, form->pivot_rows);
    fill_bytes(with->context, algebra_place(with), rest.pivot_rows, -1,
               strip.end * (int64_t)sizeof *rest.pivot_rows);
    workspace_release(with->context, mark);
    return 8 * count_pivots(form, strip.first, strip.end) >= 7 * strip.end;
}

bool echelon_reduce(echelon *form, const algebra *with)
{
    assay_context *context = with->context;
    if (with->kernels->reduce && form->columns > 0) {
        with->kernels->reduce(context, with->field, form->work, form->columns, form->pivot_rows);
        permute_pivot_rows(form, with, 0, form->columns);
        return !failed(context);
    }
    const int64_t rows = form->work.rows;
    const workspace_mark mark = workspace_top(context);
    const int64_t index_bytes = form->columns * (int64_t)sizeof(int32_t);
    progress state = {0};
    state.rest.pivot_rows = workspace_take(context, algebra_place(with),
                                           index_bytes + (int64_t)sizeof(strip_counters) + rows);
    if (failed(context)) {
        return false;
    }
    state.rest.counters = (strip_counters *)(state.rest.pivot_rows + form->columns);
    state.rest.taken = (uint8_t *)(state.rest.counters + 1);
    fill_bytes(context, algebra_place(with), state.rest.pivot_rows, -1, index_bytes);
    /* The chain is worth shortening only where the update can run beside it. */
    state.top_first =
        rows > MIN_TOP_FIRST_PANELS * form->panel &&
        lookahead_share(with, rows, form->columns - 2 * form->panel, form->panel, form->panel) &&
        begins_dense(form, with, state.rest);
    for (int64_t first = 0; first < form->columns && !failed(context); first += form->panel) {
        form->panel_ranks[first / form->panel] = (int32_t)form->rank;
        if (form->rank < rows) {
            reduce_panel(form, with, &state, first);
        }
    }
    lookahead_end(with, &state.update);
    workspace_release(context, mark);
    return !failed(context);
}

void echelon_back_substitute(const echelon *form, const algebra *with, matrix x,
                             const int32_t *words, const int32_t *pivot_rows)
{
    /* A panel's pivot rows count as zero in the free columns to the left of it. */
    int64_t first_word = words ? matrix_words(x) : 0;
    int64_t below = form->rank;
    for (int64_t panel = divide_up(form->columns, form->panel) - 1; panel > 0; panel--) {
        const int64_t first = panel * form->panel;
        const int64_t above = form->panel_ranks[panel];
        while (first_word > 0 && words[first_word - 1] >= first * with->field->bits / 64) {
            first_word--;
        }
        const matrix part = matrix_columns(x, 64 * first_word, x.width);
        const column_range columns = {first, smaller(first + form->panel, form->columns)};
        const matrix factors = columns_of(with, matrix_rows(form->work, 0, above), columns);
        algebra_gather(with,
                       (gather){.to = matrix_block(x, above, 0, below - above, 64 * first_word)});
        if (above < below) {
            algebra_multiply(with, (product){.c = matrix_rows(part, 0, above),
                                             .a = factors,
                                             .b = part,
                                             .b_rows = pivot_rows + first,
                                             .add = true});
        }
        below = above;
    }
}

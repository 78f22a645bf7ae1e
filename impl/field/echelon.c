/* Rank-revealing elimination in which nearly all the work is products.
 *
 * The matrix is taken a panel of columns at a time. A panel is reduced by recursive Gauss-Jordan
 * elimination that leaves its transform in place of its pivot columns (see strip_job), so updating
 * the rest of the matrix is a single product, with no triangular solve.
 *
 * Rows stay put inside a panel and free columns count as zero rows of the product. So no size
 * depends on the rank until the panel is done, and a GPU runs it without a word to the host.
 */
#include "field/echelon.h"

#include "core/call.h"

#include <string.h>

/* The rows that have no pivot yet, and what is known of them during one panel. */
typedef struct {
    matrix rows;
    int32_t *pivot_rows; /* for each column of the matrix */
    int32_t *taken_count;
    uint8_t *taken;
} remainder;

int32_t *new_indices(const algebra *with, int64_t count)
{
    return workspace_take(with->context, ON_HOST, count * (int64_t)sizeof(int32_t));
}

const void *share(const algebra *with, const void *data, int64_t bytes)
{
    if (algebra_place(with) == ON_HOST) {
        return data;
    }
    void *copy = workspace_take(with->context, ON_DEVICE, bytes);
    send_bytes(with->context, ON_DEVICE, copy, data, bytes);
    return copy;
}

const int32_t *share_indices(const algebra *with, const int32_t *indices, int64_t count)
{
    return share(with, indices, count * (int64_t)sizeof *indices);
}

static int64_t strip_columns(const algebra *with)
{
    return strip_width(with->field->bits) / with->field->bits;
}

static matrix columns_of(const algebra *with, matrix m, int64_t first, int64_t end)
{
    return matrix_columns(m, first * with->field->bits, (end - first) * with->field->bits);
}

/* Wide panels make efficient products, but cost extra work inside, and their update needs up to
 * three times its operands as scratch. That is kept below the size of A. */
static int64_t panel_columns(const algebra *with, int64_t rows, int64_t columns, int64_t extra)
{
    const int64_t affordable = rows * columns / larger(1, 4 * (rows + columns + extra));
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
    form->work =
        workspace_matrix(with->context, algebra_place(with), a.rows, columns * bits + extra_width);
    form->pivot_rows = new_indices(with, columns);
    form->origins = new_indices(with, a.rows);
    form->panel_ranks = new_indices(with, divide_up(columns, panel));
    if (failed(with->context)) {
        return false;
    }
    algebra_gather(with, (gather){.to = columns_of(with, form->work, 0, columns), .from = a});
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

/* Does to `target` the row operations that reduced columns first to end. */
static void apply(const algebra *with, const remainder *rest, int64_t first, int64_t end,
                  matrix target)
{
    algebra_multiply(with, (product){.c = target,
                                     .a = columns_of(with, rest->rows, first, end),
                                     .b = target,
                                     .b_rows = rest->pivot_rows + first,
                                     .add = true});
}

static void factor(const algebra *with, const remainder *rest, int64_t first, int64_t end,
                   bool transform_wanted)
{
    const int64_t strip = strip_columns(with);
    if (end - first > strip) {
        const int64_t middle = first + round_up((end - first) / 2, strip);
        factor(with, rest, first, middle, true);
        apply(with, rest, first, middle, columns_of(with, rest->rows, middle, end));
        factor(with, rest, middle, end, transform_wanted);
        if (transform_wanted) {
            apply(with, rest, middle, end, columns_of(with, rest->rows, first, middle));
        }
    } else if (!failed(with->context)) {
        const workspace_mark mark = workspace_top(with->context);
        with->kernels->factor_strip(with,
                                    &(strip_job){.strip = columns_of(with, rest->rows, first, end),
                                                 .pivot_rows = rest->pivot_rows + first,
                                                 .taken = rest->taken,
                                                 .taken_count = rest->taken_count});
        workspace_release(with->context, mark);
    }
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
static void settle_pivots(echelon *form, const algebra *with, int64_t first, int64_t end)
{
    const int64_t found = count_pivots(form, first, end);
    const int32_t top = (int32_t)form->rank;
    const workspace_mark mark = workspace_top(with->context);
    int32_t *pairs = new_indices(with, 2 * found);
    bool *settled = workspace_take(with->context, ON_HOST, found);
    if (failed(with->context)) {
        return;
    }
    memset(settled, false, (size_t)found);
    for (int64_t column = first; column < end; column++) {
        const int32_t row = form->pivot_rows[column];
        if (row >= 0 && row < found) {
            settled[row] = true;
        }
    }
    int64_t length = 0;
    int32_t vacancy = 0;
    for (int32_t *row = form->pivot_rows + first; row < form->pivot_rows + end; row++) {
        if (*row >= found) {
            while (settled[vacancy]) {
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

static void reduce_panel(echelon *form, const algebra *with, remainder *rest, int64_t first)
{
    const place where = algebra_place(with);
    const int64_t end = smaller(first + form->panel, form->columns);
    rest->rows = matrix_rows(form->work, form->rank, form->work.rows);
    const matrix right = matrix_columns(rest->rows, end * with->field->bits, rest->rows.width);

    fill_bytes(with->context, where, rest->taken_count, 0,
               (int64_t)sizeof *rest->taken_count + rest->rows.rows);
    factor(with, rest, first, end, !matrix_is_empty(right));
    fetch_bytes(with->context, where, form->pivot_rows + first, rest->pivot_rows + first,
                (end - first) * (int64_t)sizeof(int32_t));
    if (count_pivots(form, first, end) > 0) {
        apply(with, rest, first, end, right);
        settle_pivots(form, with, first, end);
    }
}

bool echelon_reduce(echelon *form, const algebra *with)
{
    assay_context *context = with->context;
    if (with->kernels->reduce && form->columns > 0) {
        with->kernels->reduce(context, with->field, form->work, form->columns, form->pivot_rows);
        settle_pivots(form, with, 0, form->columns);
        return !failed(context);
    }
    const workspace_mark mark = workspace_top(context);
    const int64_t index_bytes = form->columns * (int64_t)sizeof(int32_t);
    remainder rest = {.pivot_rows = workspace_take(context, algebra_place(with),
                                                   index_bytes + 4 + form->work.rows)};
    if (failed(context)) {
        return false;
    }
    rest.taken_count = rest.pivot_rows + form->columns;
    rest.taken = (uint8_t *)(rest.taken_count + 1);
    fill_bytes(context, algebra_place(with), rest.pivot_rows, -1, index_bytes);
    for (int64_t first = 0; first < form->columns && !failed(context); first += form->panel) {
        form->panel_ranks[first / form->panel] = (int32_t)form->rank;
        if (form->rank < form->work.rows) {
            reduce_panel(form, with, &rest, first);
        }
    }
    workspace_release(context, mark);
    return !failed(context);
}

void echelon_back_substitute(const echelon *form, const algebra *with, matrix x,
                             const int32_t *words, const int32_t *pivot_rows)
{
    /* A panel's pivot rows are zero in the free columns to the left of it. */
    int64_t first_word = words ? matrix_words(x) : 0;
    int64_t below = form->rank;
    for (int64_t panel = divide_up(form->columns, form->panel) - 1; panel > 0; panel--) {
        const int64_t first = panel * form->panel;
        const int64_t above = form->panel_ranks[panel];
        while (first_word > 0 && words[first_word - 1] >= first * with->field->bits / 64) {
            first_word--;
        }
        const matrix part = matrix_columns(x, 64 * first_word, x.width);
        const matrix factors = columns_of(with, matrix_rows(form->work, 0, above), first,
                                          smaller(first + form->panel, form->columns));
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

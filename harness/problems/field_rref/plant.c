#include "problems/field_rref/plant.h"

#include "problems/field_rref/certified.h"
#include "problems/field_rref/interleave.h"
#include "reference/tiles.h"
#include "support/memory.h"
#include "support/random.h"

/* A random C with this many bits' worth of spare rows has full rank except with chance 2⁻⁶⁴. */
enum { MARGIN_BITS = 64, REPEATS = 4 };

enum { DRAW_COLUMNS, DRAW_C, DRAW_UPPER, DRAW_ROW_ORDER, DRAW_COLUMN_ORDER, DRAW_FREE };

static int64_t rank_for(ref_matrix a, rank_rule rule)
{
    const int64_t most = ref_min(a.rows, a.cols);
    const int64_t margin = MARGIN_BITS / a.field.bits;
    const int64_t ranks[] = {[NEARLY_FULL_RANK] = most - ref_min(margin, most / 4),
                             [FULL_RANK] = most,
                             [HALF_RANK] = most / 2,
                             [EIGHTH_RANK] = most / 8};
    return ranks[rule];
}

static void clear_entries(ref_matrix m, int64_t row, int64_t first, int64_t end)
{
    for (; first < end && first % 8 != 0; first++) {
        ref_set(m, row, first, 0);
    }
    for (; end > first && end % 8 != 0; end--) {
        ref_set(m, row, end - 1, 0);
    }
    if (first < end) {
        memset(ref_row(m, row) + first * m.field.bits / 8, 0,
               (size_t)((end - first) * m.field.bits / 8));
    }
}

/* Row i gets a one in column diagonal[i], if that exists, and zeros on one side of it. */
static void fill_triangle(ref_matrix m, const int64_t *diagonal, bool upper, uint64_t key)
{
    field_fill_random(m, key);
#pragma omp parallel for schedule(static, 16) if (m.rows * m.stride > REF_PARALLEL_MIN)
    for (int64_t row = 0; row < m.rows; row++) {
        const int64_t col = ref_min(diagonal[row], m.cols);
        clear_entries(m, row, upper ? 0 : col, upper ? col : m.cols);
        if (col < m.cols) {
            ref_set(m, row, col, 1);
        }
    }
}

/* An upper triangle upside down: each column's pivot is in the last of the rows that remain. */
static void fill_stairs(ref_matrix c, uint64_t key)
{
    AUTO_FREE int64_t *diagonal = allocate((size_t)c.rows, sizeof *diagonal);
    for (int64_t row = 0; row < c.rows; row++) {
        diagonal[row] = c.rows - 1 - row;
    }
    fill_triangle(c, diagonal, true, key);
}

static bool fill_product_of_triangles(ref_matrix c, uint64_t key)
{
    AUTO_MATRIX const ref_matrix lower = ref_zeros(c.field, c.rows, c.cols);
    AUTO_MATRIX const ref_matrix upper = ref_zeros(c.field, c.cols, c.cols);
    AUTO_FREE int64_t *order = random_order(random_word(key, DRAW_ROW_ORDER), c.rows);
    fill_triangle(lower, order, false, key);
    fill_stairs(upper, random_word(key, DRAW_UPPER));
    return certified_multiply(c, lower, upper, key);
}

/* A lower triangle with three entries a column, its rows and columns shuffled. */
static void fill_sparse(ref_matrix c, uint64_t key)
{
    enum { WEIGHT = 3 };
    AUTO_FREE int64_t *rows = random_order(random_word(key, DRAW_ROW_ORDER), c.rows);
    AUTO_FREE int64_t *cols = random_order(random_word(key, DRAW_COLUMN_ORDER), c.cols);
    const uint64_t entries = random_word(key, DRAW_C);
    for (int64_t i = 0; i < WEIGHT * c.cols; i++) {
        const int64_t col = i / WEIGHT;
        const int64_t row = col + (i % WEIGHT ? random_below(entries, 2 * i, c.rows - col) : 0);
        ref_set(c, rows[row], cols[col], field_random_nonzero(c.field, entries, 2 * i + 1));
    }
}

static bool fill_c(ref_matrix c, c_kind kind, uint64_t key)
{
    if (kind == C_PRODUCT_OF_TRIANGLES) {
        return fill_product_of_triangles(c, key);
    }
    if (kind == C_SPARSE) {
        fill_sparse(c, key);
    } else if (kind == C_STAIRS) {
        fill_stairs(c, key);
    } else {
        field_fill_repeated(c, key, kind == C_REPEATED_ROWS ? REPEATS : 1);
    }
    return true;
}

/* The pivot columns in order, and one more entry that holds `cols`. They lie among the first
 * `span`. A column's draw does not depend on the choices before it, so a block is drawn at once. */
static int64_t *choose_pivots(int64_t rank, int64_t span, int64_t cols, uint64_t key)
{
    int64_t *pivots = allocate((size_t)rank + 1, sizeof *pivots);
    AUTO_FREE int64_t *draws = allocate((size_t)ref_min(span, REF_PARALLEL_MIN), sizeof *draws);
    for (int64_t first = 0, chosen = 0; chosen < rank; first += REF_PARALLEL_MIN) {
        const int64_t count = ref_min(span - first, REF_PARALLEL_MIN);
#pragma omp parallel for if (span > REF_PARALLEL_MIN)
        for (int64_t i = 0; i < count; i++) {
            draws[i] = random_below(key, first + i, span - first - i);
        }
        for (int64_t i = 0; i < count; i++) {
            if (draws[i] < rank - chosen) {
                pivots[chosen++] = first + i;
            }
        }
    }
    pivots[rank] = cols;
    return pivots;
}

typedef struct {
    ref_matrix f;
    const int64_t *pivots;
    uint64_t key;
} sparse_fill;

/* Two entries in each of the tile's columns, in rows whose pivots lie to its left. */
static void fill_sparse_free(ref_tile tile, void *shared)
{
    const sparse_fill *fill = shared;
    const ref_matrix f = fill->f;
    const int64_t *pivots = fill->pivots;
    const uint64_t key = fill->key;
    for (int64_t i = 2 * tile.col, earlier = 0; i < 2 * (tile.col + tile.cols); i++) {
        while (earlier < f.rows && pivots[earlier] - earlier <= i / 2) {
            earlier++;
        }
        if (earlier) {
            ref_set(f, random_below(key, 2 * i, earlier), i / 2,
                    field_random_nonzero(f.field, key, 2 * i + 1));
        }
    }
}

/* The free columns of R, side by side. Row i is zero in those to the left of its pivot. */
static void fill_free(ref_matrix f, const int64_t *pivots, planting how, uint64_t key)
{
    if (how.zero_free_columns || f.rows == 0) {
        return;
    }
    if (how.kind != C_SPARSE) {
        field_fill_random(f, key);
        for (int64_t row = 0; row < f.rows; row++) {
            clear_entries(f, row, 0, pivots[row] - row);
        }
        return;
    }
    ref_visit_tiles(ref_cut(f, f.rows, REF_PARALLEL_MIN), fill_sparse_free,
                    &(sparse_fill){f, pivots, key});
}

bool plant(planted *out, ref_matrix a, planting how, uint64_t key)
{
    const int64_t usual = rank_for(a, how.rank);
    const int64_t rank = usual > how.shortfall ? usual - how.shortfall : 0;
    /* A dense wide matrix of high rank has its pivots at the front. */
    const bool crowded = a.rows < a.cols && 2 * rank > a.rows && how.kind != C_SPARSE;
    AUTO_FREE int64_t *pivots =
        choose_pivots(rank, crowded ? a.rows + 1 : a.cols, a.cols, random_word(key, DRAW_COLUMNS));
    const ref_matrix c = ref_zeros(a.field, a.rows, rank);
    AUTO_MATRIX const ref_matrix f = ref_zeros(a.field, rank, a.cols - rank);
    const ref_matrix free_columns = ref_zeros(a.field, a.rows, f.cols);
    fill_free(f, pivots, how, random_word(key, DRAW_FREE));
    const bool right = fill_c(c, how.kind, random_word(key, DRAW_C)) &&
                       (how.zero_free_columns || certified_multiply(free_columns, c, f, key));
    interleave_columns(a, c, free_columns, pivots);
    ref_free(free_columns);
    ref_free(c);

    const int64_t random_rows = how.kind == C_REPEATED_ROWS ? a.rows / REPEATS : a.rows;
    const bool by_chance = how.kind == C_RANDOM || how.kind == C_REPEATED_ROWS;
    *out = (planted){.reduced = ref_zeros(a.field, a.rows, a.cols),
                     .rank = rank,
                     .certain = !by_chance || (random_rows - rank) * a.field.bits >= MARGIN_BITS};
    interleave_columns(out->reduced, (ref_matrix){0}, f, pivots);
    for (int64_t i = 0; i < rank; i++) {
        ref_set(out->reduced, i, pivots[i], 1);
    }
    return right;
}

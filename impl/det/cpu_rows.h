/* One determinant at a time, with vectors along the rows of a padded copy. A swap exchanges two
 * pointers.
 *
 * The baseline clears one column from whole rows at each step. The tuned method does that only
 * within a panel of columns, and then updates the rest a tile of registers at a time.
 */
#pragma once

#include "det/cpu_vector.h"

enum {
    PANEL = 16,
    TILE_ROWS = 4,
    TILE_VECTORS = 2,
    TILE_COLS = TILE_VECTORS * LANES,
};
_Static_assert(PANEL % LANES == 0, "a panel is whole vectors");

typedef struct {
    int64_t n, pitch;
    real *entries; /* n rows, and a spare one */
    real **rows;   /* n, then the spare one until a tile is full */
    int *row_exponents;
    int threads; /* for the tiles */
    wide_real det;
    bool doubt;
} elimination;

/* A tile may reach past the last panel. That also keeps the rows from sharing a few cache sets. */
static int64_t pitch_for(int64_t n)
{
    return round_up(n, PANEL) + larger(TILE_COLS, PANEL);
}

static void begin_attempt(elimination *e)
{
    memset(e->entries, 0, (size_t)((e->n + 1) * e->pitch) * sizeof(real));
    for (int64_t i = 0; i < e->n + TILE_ROWS; i++) {
        e->rows[i] = e->entries + smaller(i, e->n) * e->pitch;
    }
    e->det = (wide_real){1, 0};
    e->doubt = false;
}

static void copy_scaling_rows(elimination *e, const real *from, int64_t row_stride)
{
    const int64_t vectors = divide_up(e->n, LANES);
    integers exponents = {0};
    for (int64_t i = 0; i < e->n; i++) {
        vector *row = memcpy(e->rows[i], from + i * row_stride, (size_t)e->n * sizeof(real));
        vector by_lane = {0};
        for (int64_t v = 0; v < vectors; v++) {
            by_lane = raised(by_lane, row[v]);
        }
        real largest = 0;
        UNROLL
        for (int lane = 0; lane < LANES; lane++) {
            largest = by_lane[lane] > largest ? by_lane[lane] : largest;
        }
        const vector factor = normaliser(splat(largest), &exponents);
        for (int64_t v = 0; v < vectors; v++) {
            row[v] *= factor;
        }
    }
    e->det.exponent = (int)exponents[0];
}

static void copy_scaling_all(elimination *e, const real *from, int64_t row_stride)
{
    for (int64_t i = 0; i < e->n; i++) {
        e->row_exponents[i] = row_exponent(from + i * row_stride, TYPE, e->n);
        e->det.exponent += e->row_exponents[i];
    }
    for (int64_t j = 0; j < e->n; j++) {
        e->det.exponent += scale_column(e->entries + j, e->pitch, from + j, row_stride, TYPE, e->n,
                                        e->row_exponents);
    }
}

/* Orders like the magnitude, with NaN above everything, so that it reaches the product. */
ALWAYS_INLINE uint64_t rank_of(real x)
{
    real_bits bits;
    memcpy(&bits, &x, sizeof bits);
    return (uint64_t)bits << (65 - REAL_BITS);
}

/* Brings column k's pivot to row k and into the product. Returns its inverse, or 0 for a column so
 * small that it may as well be clear already. */
ALWAYS_INLINE real take_pivot(elimination *e, int64_t k)
{
    int64_t best = k;
    uint64_t highest = 0;
    for (int64_t i = k; i < e->n; i++) {
        const uint64_t rank = rank_of(e->rows[i][k]);
        best = rank > highest ? i : best;
        highest = rank > highest ? rank : highest;
    }
    real *row = e->rows[best];
    e->rows[best] = e->rows[k];
    e->rows[k] = row;
    e->det = wide_times(e->det, best == k ? row[k] : -row[k]);
    e->doubt |= highest < rank_of(least_trusted_pivot());
    return highest < rank_of(LEAST_NORMAL) ? 0 : 1 / row[k];
}

static void eliminate_plainly(elimination *e)
{
    const int64_t vectors = divide_up(e->n, LANES);
    for (int64_t k = 0; k < e->n; k++) {
        const real inverse = take_pivot(e, k);
        const vector *lead = (const vector *)e->rows[k];
        for (int64_t i = k + 1; i < e->n; i++) {
            vector *row = (vector *)e->rows[i];
            const real multiplier = e->rows[i][k] * inverse;
            for (int64_t v = (k + 1) / LANES; v < vectors; v++) {
                row[v] -= multiplier * lead[v];
            }
        }
    }
}

/* Leaves each multiplier in the place that it cleared. */
static void factor_panel(elimination *e, int64_t first)
{
    enum { VECTORS = PANEL / LANES };
    for (int64_t k = first; k < smaller(first + PANEL, e->n); k++) {
        const real inverse = take_pivot(e, k);
        integers here[VECTORS];
        vector lead[VECTORS];
        UNROLL
        for (int v = 0; v < VECTORS; v++) {
            integers ahead = {0};
            UNROLL
            for (int lane = 0; lane < LANES; lane++) {
                ahead[lane] = v * LANES + lane;
            }
            ahead -= (real_bits)(k - first);
            here[v] = ahead == 0;
            lead[v] = choose(ahead > 0, ((const vector *)(e->rows[k] + first))[v], splat(0));
        }
        for (real **row = e->rows + k + 1, **end = e->rows + e->n; row < end; row++) {
            vector *part = (vector *)(*row + first);
            const vector multiplier = splat((*row)[k] * inverse);
            UNROLL
            for (int v = 0; v < VECTORS; v++) {
                part[v] = choose(here[v], multiplier, part[v] - multiplier * lead[v]);
            }
        }
    }
}

/* Subtracts the panel's first `depth` pivot rows from `count` rows, to the right of the panel. */
ALWAYS_INLINE void update_rows(const elimination *e, int64_t panel, int depth, int64_t first,
                               int count)
{
    real *const *leads = e->rows + panel;
    real *rows[TILE_ROWS];
    memcpy(rows, e->rows + first, (size_t)count * sizeof *rows);
    for (int64_t col = panel + PANEL, n = e->n; col < n; col += TILE_COLS) {
        vector tile[TILE_ROWS * TILE_VECTORS];
        UNROLL
        for (int t = 0; t < count * TILE_VECTORS; t++) {
            tile[t] = ((const vector *)(rows[t / TILE_VECTORS] + col))[t % TILE_VECTORS];
        }
        for (int k = 0; k < depth; k++) {
            const vector *lead = (const vector *)(leads[k] + col);
            UNROLL
            for (int t = 0; t < count * TILE_VECTORS; t++) {
                tile[t] -= rows[t / TILE_VECTORS][panel + k] * lead[t % TILE_VECTORS];
            }
        }
        UNROLL
        for (int t = 0; t < count * TILE_VECTORS; t++) {
            ((vector *)(rows[t / TILE_VECTORS] + col))[t % TILE_VECTORS] = tile[t];
        }
    }
}

static void update_tiles(const elimination *e, int64_t panel, int share, int shares)
{
    const int64_t tiles = divide_up(e->n - panel - PANEL, TILE_ROWS);
    for (int64_t t = tiles * share / shares; t < tiles * (share + 1) / shares; t++) {
        update_rows(e, panel, PANEL, panel + PANEL + t * TILE_ROWS, TILE_ROWS);
    }
}

static void eliminate_by_panels(elimination *e)
{
    for (int64_t panel = 0; panel < e->n; panel += PANEL) {
        factor_panel(e, panel);
        if (panel + PANEL >= e->n) {
            return;
        }
        for (int i = 1; i < PANEL; i++) {
            update_rows(e, panel, i, panel + i, 1);
        }
        if (e->threads == 1) {
            update_tiles(e, panel, 0, 1);
            continue;
        }
#pragma omp parallel for num_threads(e->threads)
        for (int share = 0; share < e->threads; share++) {
            update_tiles(e, panel, share, e->threads);
        }
    }
}

/* Leaves the determinant in `e`. */
static void attempt_in_rows(elimination *e, const det_job *job, int64_t index, bool second)
{
    const real *from = (const real *)job->a.data + index * job->a.stride;
    begin_attempt(e);
    (second ? copy_scaling_all : copy_scaling_rows)(e, from, job->a.row_stride);
    (job->baseline ? eliminate_plainly : eliminate_by_panels)(e);
}

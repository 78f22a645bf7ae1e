#include "problems/common/axes.h"
#include "problems/common/batch.h"
#include "problems/det/det.h"
#include "reference/real.h"
#include "support/memory.h"
#include "support/random.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* One matrix in the making. It starts with uniform entries from -1 to 1. */
typedef struct {
    double *a;
    int64_t n, index;
    bool single; /* the entries will be floats */
    double cond;
    uint64_t key;
    int64_t drawn;
} generator;

static uint64_t next_word(generator *m)
{
    return random_word(m->key, m->drawn++);
}

static int64_t next_below(generator *m, int64_t bound)
{
    return random_below(m->key, m->drawn++, bound);
}

static void swap(double *x, double *y)
{
    const double was = *x;
    *x = *y;
    *y = was;
}

static void shuffle_rows(generator *m)
{
    for (int64_t i = 1; i < m->n; i++) {
        const int64_t other = next_below(m, i + 1);
        for (int64_t j = 0; j < m->n; j++) {
            swap(&m->a[i * m->n + j], &m->a[other * m->n + j]);
        }
    }
}

static void transpose(generator *m)
{
    for (int64_t i = 0; i < m->n; i++) {
        for (int64_t j = 0; j < i; j++) {
            swap(&m->a[i * m->n + j], &m->a[j * m->n + i]);
        }
    }
}

static void scale_row(generator *m, int64_t row, int exponent)
{
    for (int64_t j = 0; j < m->n; j++) {
        m->a[row * m->n + j] = ldexp(m->a[row * m->n + j], exponent);
    }
}

static void uniform(generator *m)
{
    (void)m;
}

/* Signs on the diagonal, and noise whose norm is about 0.6. */
static void well_conditioned(generator *m)
{
    const double noise = 0.5 / sqrt((double)m->n);
    for (int64_t i = 0; i < m->n * m->n; i++) {
        m->a[i] *= noise;
    }
    for (int64_t i = 0; i < m->n; i++) {
        m->a[i * m->n + i] += copysign(1, m->a[i * m->n + (i + 1) % m->n]);
    }
    shuffle_rows(m);
}

static void permutation(generator *m)
{
    for (int64_t i = 0; i < m->n * m->n; i++) {
        m->a[i] = i % (m->n + 1) == 0;
    }
    shuffle_rows(m);
}

/* Each row meets others at distances 1, 2, 4 and so on, which fills the matrix. A rotation by twice
 * the angle whose tangent is t needs no sine. */
static void rotate_rows(generator *m)
{
    for (int64_t distance = 1; distance < m->n; distance *= 2) {
        for (int64_t i = 0; i < m->n; i++) {
            const double t = random_signed(next_word(m));
            const double c = (1 - t * t) / (1 + t * t);
            const double s = 2 * t / (1 + t * t);
            double *x = m->a + i * m->n;
            double *y = m->a + (i + distance) % m->n * m->n;
            for (int64_t j = 0; j < m->n; j++) {
                const double turned = c * x[j] + s * y[j];
                y[j] = c * y[j] - s * x[j];
                x[j] = turned;
            }
        }
    }
}

static void orthogonal(generator *m)
{
    permutation(m);
    rotate_rows(m);
}

static void conditioned(generator *m)
{
    orthogonal(m);
    for (int64_t j = 0; j < m->n; j++) {
        m->a[j] /= m->cond;
    }
    rotate_rows(m);
}

static void integers(generator *m)
{
    for (int64_t i = 0; i < m->n * m->n; i++) {
        m->a[i] = floor(4.5 * m->a[i] + 0.5);
    }
}

static void hilbert(generator *m)
{
    const double scale = 1.5 + m->a[0] / 2;
    for (int64_t i = 0; i < m->n; i++) {
        for (int64_t j = 0; j < m->n; j++) {
            m->a[i * m->n + j] = scale / (double)(i + j + 1);
        }
    }
}

static void vandermonde(generator *m)
{
    for (int64_t i = 0; i < m->n; i++) {
        double *row = m->a + i * m->n;
        const double node = (2 * (double)i + 1 + row[0] / 2) / (double)m->n - 1;
        for (int64_t j = 0; j < m->n; j++) {
            row[j] = j ? row[j - 1] * node : 1;
        }
    }
}

/* The entries are coarse, so that the sum of two rows is exact in floats too. */
static void singular(generator *m)
{
    const int64_t n = m->n;
    well_conditioned(m);
    if (m->index % 2) {
        return;
    }
    for (int64_t i = 0; i < n * n; i++) {
        m->a[i] = floor(m->a[i] * 0x1p16) * 0x1p-16;
    }
    const int64_t terms = (m->index / 2 + 2) % 3;
    for (int64_t j = 0; j < n; j++) {
        m->a[j] = 0;
        for (int64_t i = 1; i <= terms && i < n; i++) {
            m->a[j] += m->a[i * n + j];
        }
    }
    shuffle_rows(m);
    if (m->index % 4) {
        transpose(m);
    }
}

/* The last half undoes the first, so the determinant fits where a running product does not. */
static void scale_rows_apart(generator *m, int widest)
{
    for (int64_t i = 0; i < m->n / 2; i++) {
        const int exponent = widest - (int)next_below(m, widest);
        scale_row(m, i, m->index % 2 ? -exponent : exponent);
        scale_row(m, m->n - 1 - i, m->index % 2 ? exponent : -exponent);
    }
}

static void scaled_columns(generator *m)
{
    well_conditioned(m);
    scale_rows_apart(m, m->single ? 90 : 900);
    transpose(m);
}

static void scaled_rows(generator *m)
{
    well_conditioned(m);
    scale_rows_apart(m, m->single ? 30 : 200);
    transpose(m);
    scale_rows_apart(m, m->single ? 80 : 750);
}

/* Scaling the wrong side first takes a tiny entry for its row's largest, and so for a pivot. */
static void scaled_sparse(generator *m)
{
    const int widest = m->single ? 30 : 100;
    well_conditioned(m);
    for (int64_t i = 0; i < m->n * m->n; i++) {
        const int64_t kind = fabs(m->a[i]) > 0.5 ? 0 : next_below(m, 3);
        const int tiny = (int)next_below(m, 2 * (int64_t)widest);
        m->a[i] = kind == 0 ? m->a[i] : kind == 1 ? 0 : ldexp(m->a[i], -tiny);
    }
    scale_rows_apart(m, widest);
    shuffle_rows(m);
    transpose(m);
    scale_rows_apart(m, 2);
    if (m->index % 4 == 3) {
        transpose(m);
    }
}

/* No two neighbouring lines are far apart in their units, but the first and the last are. */
static void graded(generator *m)
{
    const int64_t half_band = 2;
    const double widest = m->single ? 100 : 800;
    const double step = fmin(m->single ? 8 : 20, widest / (double)m->n) * (m->index % 2 ? -1 : 1);
    for (int64_t i = 0; i < m->n; i++) {
        for (int64_t j = 0; j < m->n; j++) {
            double *entry = &m->a[i * m->n + j];
            *entry = i == j ? copysign(1, *entry) : llabs(i - j) <= half_band ? *entry / 5 : 0;
        }
        scale_row(m, i, (int)lround(step * ((double)i - (double)(m->n - 1) / 2)));
    }
    if (m->index % 4 < 3) {
        transpose(m);
    }
}

/* One line is subnormal and another so large that the determinant is not. */
static void subnormal(generator *m)
{
    const int least_normal = m->single ? FLT_MIN_EXP : DBL_MIN_EXP;
    well_conditioned(m);
    scale_row(m, 0, least_normal - 6);
    if (m->n > 1) {
        scale_row(m, 1, -least_normal);
    }
    shuffle_rows(m);
    if (m->index % 2) {
        transpose(m);
    }
}

static void near_overflow(generator *m)
{
    orthogonal(m);
    for (int64_t i = 0; i < m->n * m->n; i++) {
        m->a[i] *= 0.99 * (m->single ? FLT_MAX : DBL_MAX);
    }
}

static void not_finite(generator *m)
{
    (m->index % 2 ? permutation : well_conditioned)(m);
    if (m->index % 3 < 2) {
        m->a[next_below(m, m->n * m->n)] = m->index % 3 ? -INFINITY : NAN;
    }
}

typedef struct {
    void (*make)(generator *m);
} family_data;

const assay_family det_families[] = {
    FAMILY_WITH("random", "well conditioned, with a determinant near 1 or -1", well_conditioned),
    FAMILY_WITH("uniform", "entries from -1 to 1", uniform),
    FAMILY_WITH("orthogonal", "a product of rotations", orthogonal),
    FAMILY_WITH("conditioned", "singular values of 1, but for one of 1/cond", conditioned),
    FAMILY_WITH("permutation", "a single 1 in each row and column", permutation),
    FAMILY_WITH("integers", "entries from -4 to 4", integers),
    FAMILY_WITH("hilbert", "a multiple of Hilbert's matrix", hilbert),
    FAMILY_WITH("vandermonde", "powers of nodes from -1 to 1", vandermonde),
    FAMILY_WITH("singular", "every other matrix has a line that depends on others", singular),
    FAMILY_WITH("badly-scaled", "columns that span most of the type's range", scaled_columns),
    FAMILY_WITH("scaled-rows", "rows that do, which needs scaled pivoting", scaled_rows),
    FAMILY_WITH("subnormal", "a subnormal row or column, and a huge one", subnormal),
    FAMILY_WITH("near-overflow", "orthogonal, times nearly the largest number", near_overflow),
    FAMILY_WITH("not-finite", "a NaN or an infinity in two matrices of three", not_finite),
    FAMILY_WITH("scaled-sparse", "zeros and tiny entries, with columns or rows in far units",
                scaled_sparse),
    FAMILY_WITH("graded", "a band whose columns or rows are in ever larger units", graded),
    {0},
};

typedef struct {
    const assay_case *test_case;
    const assay_array *matrices;
} generation;

static bool make_matrices(int64_t first, int64_t end, void *shared)
{
    const generation *wanted = shared;
    const assay_array *to = wanted->matrices;
    const int64_t n = to->cols;
    const int64_t stride = det_row_stride(to);
    generator m = {allocate((size_t)(n * n), sizeof(double)), n,
                   .single = to->type == ASSAY_TYPE_F32,
                   .cond = assay_case_value(wanted->test_case, "cond").real};
    AUTO_FREE uint64_t *words = allocate((size_t)(n * n), sizeof *words);
    for (m.index = first; m.index < end; m.index++) {
        m.key = random_word(wanted->test_case->seed, m.index);
        m.drawn = 0;
        random_bytes(words, n * n * (int64_t)sizeof *words, m.key, 0);
        for (int64_t i = 0; i < n * n; i++) {
            m.a[i] = random_signed(words[i]);
        }
        ((const family_data *)wanted->test_case->family->data)->make(&m);
        for (int64_t i = 0; i < n; i++) {
            for (int64_t j = 0; j < n; j++) {
                ref_set_real(det_matrix(to, m.index), to->bits, i * stride + j, m.a[i * n + j]);
            }
        }
    }
    free(m.a);
    return true;
}

const char *det_generate(const assay_case *test_case, const assay_array *arrays, void **state)
{
    (void)state;
    if (arrays[DET_MATRICES].cols > 0) {
        batch_visit_parts(arrays[DET_VALUES].rows, make_matrices,
                          &(generation){test_case, &arrays[DET_MATRICES]});
    }
    return NULL;
}

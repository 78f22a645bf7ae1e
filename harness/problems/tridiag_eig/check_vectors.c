#include "problems/tridiag_eig/check_vectors.h"

#include "problems/common/batch.h"
#include "reference/blas.h"
#include "support/memory.h"
#include "support/random.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* An error for each vector, while they are being found. */
typedef struct {
    const eigenpairs *p;
    double *errors;
} measurement;

static vector_error worst_of(const double *errors, int64_t count)
{
    vector_error found = {0};
    for (int64_t j = 0; j < count; j++) {
        if (!(errors[j] <= found.error) && !isnan(found.error)) {
            found = (vector_error){errors[j], j};
        }
    }
    return found;
}

/* The zero matrix is given the norm of the others, which have been scaled. */
static double norm_of(const eigenpairs *p)
{
    return p->t.norm > 0 ? p->t.norm : 1;
}

static void visit_vectors(int64_t count, double steps, part_visitor *visit, void *shared)
{
    const double parallel_min = 1e5; /* threads are not worth waking for fewer steps */
    if (steps < parallel_min) {
        visit(0, count, shared);
    } else {
        batch_visit_parts(count, visit, shared);
    }
}

/* ---- Residuals ---- */

static bool find_residuals(int64_t first, int64_t end, void *shared)
{
    const measurement *m = shared;
    const ref_tridiag t = m->p->t;
    for (int64_t j = first; j < end; j++) {
        const double *z = m->p->vectors + j * t.n;
        double sum = 0;
        for (int64_t i = 0; i < t.n; i++) {
            const double above = i > 0 ? t.e[i - 1] * z[i - 1] : 0;
            const double below = i + 1 < t.n ? t.e[i] * z[i + 1] : 0;
            sum +=
                fabs((t.d[i] - m->p->values[j]) * z[i] + above + below) - m->p->slack * fabs(z[i]);
        }
        m->errors[j] = fmax(sum, 0) / ((double)t.n * m->p->epsilon * norm_of(m->p));
    }
    return true;
}

vector_error vectors_residual(const eigenpairs *p)
{
    AUTO_FREE double *errors = allocate((size_t)p->count, sizeof *errors);
    visit_vectors(p->count, (double)(p->count * p->t.n), find_residuals, &(measurement){p, errors});
    return worst_of(errors, p->count);
}

/* ---- Orthogonality ----
 *
 * Take G to be Gaussian. Then row j of (ZᵀZ − I)·G has about √PROBES times the 2-norm of column j
 * of ZᵀZ − I, and less than a third of that with a chance below 10⁻¹³. This bounds the column's
 * 1-norm. Where that is not enough, the column itself is computed. */

enum { PROBES = 48, PROBE_MARGIN = 3, TILE = 64 };

/* Multiply-adds, up to which all of ZᵀZ is computed. */
static const double WHOLE_PRODUCT = 2e9;

typedef struct {
    const eigenpairs *p;
    double *errors;
    double *probes, *images; /* G and Z·G, by columns */
} sketch;

static int64_t tile_width(int64_t tile, int64_t size)
{
    return size - tile * TILE < TILE ? size - tile * TILE : TILE;
}

static double gaussian(int64_t index)
{
    const double uniform = (1 - random_signed(random_word(1, index))) / 2;
    return sqrt(-2 * log(fmax(uniform, DBL_MIN))) *
           cos(M_PI * random_signed(random_word(2, index)));
}

static bool find_images(int64_t tile, void *shared)
{
    const sketch *s = shared;
    const int64_t n = s->p->t.n;
    ref_gemm(s->images + tile * TILE, n, (ref_operand){s->p->vectors + tile * TILE, n, false},
             (ref_operand){s->probes, s->p->count, false}, tile_width(tile, n), PROBES,
             s->p->count);
    return true;
}

static void estimate_columns(const sketch *s, int64_t first, int64_t width)
{
    const eigenpairs *p = s->p;
    double products[TILE * PROBES];
    ref_gemm(products, TILE, (ref_operand){p->vectors + first * p->t.n, p->t.n, true},
             (ref_operand){s->images, p->t.n, false}, width, PROBES, p->t.n);
    for (int64_t j = 0; j < width; j++) {
        double squares = 0;
        for (int64_t k = 0; k < PROBES; k++) {
            squares += pow(products[k * TILE + j] - s->probes[k * p->count + first + j], 2);
        }
        s->errors[first + j] = PROBE_MARGIN * sqrt(squares / PROBES * (double)p->count) /
                               ((double)p->t.n * p->epsilon);
    }
}

static void compute_columns(const sketch *s, int64_t first, int64_t width)
{
    const eigenpairs *p = s->p;
    AUTO_FREE double *products = allocate((size_t)(p->count * width), sizeof *products);
    ref_gemm(products, p->count, (ref_operand){p->vectors, p->t.n, true},
             (ref_operand){p->vectors + first * p->t.n, p->t.n, false}, p->count, width, p->t.n);
    for (int64_t j = 0; j < width; j++) {
        double sum = 0;
        for (int64_t i = 0; i < p->count; i++) {
            sum += fabs(products[j * p->count + i] - (i == first + j));
        }
        s->errors[first + j] = sum / ((double)p->t.n * p->epsilon);
    }
}

/* One tile that fails spares the later ones. */
static bool measure_columns(int64_t tile, void *shared)
{
    const sketch *s = shared;
    const int64_t first = tile * TILE;
    const int64_t width = tile_width(tile, s->p->count);
    if (s->images) {
        estimate_columns(s, first, width);
    }
    if (!s->images || !(worst_of(s->errors + first, width).error <= VECTOR_BOUND)) {
        compute_columns(s, first, width);
    }
    return worst_of(s->errors + first, width).error <= VECTOR_BOUND;
}

vector_error vectors_orthogonality(const eigenpairs *p)
{
    const bool is_sketched =
        p->count > 4 * PROBES && pow((double)p->count, 2) * (double)p->t.n > WHOLE_PRODUCT;
    AUTO_FREE double *errors = allocate((size_t)p->count, sizeof *errors);
    AUTO_FREE double *probes =
        is_sketched ? allocate((size_t)p->count * PROBES, sizeof *probes) : NULL;
    AUTO_FREE double *images =
        is_sketched ? allocate((size_t)p->t.n * PROBES, sizeof *images) : NULL;
    sketch s = {p, errors, probes, images};
    if (is_sketched) {
        for (int64_t i = 0; i < p->count * PROBES; i++) {
            probes[i] = gaussian(i);
        }
        batch_visit((p->t.n + TILE - 1) / TILE, find_images, &s);
    }
    batch_visit((p->count + TILE - 1) / TILE, measure_columns, &s);
    return worst_of(errors, p->count);
}

/* ---- First components ----
 *
 * Within a cluster they depend on the basis, so they are judged together. With the weights w = z₁²,
 *
 *     P(x, η) = Σ wᵢ·η²/((λᵢ − x)² + η²) = η·Im e₁ᵀ(T − x − iη)⁻¹e₁,
 *
 * and the right side is a continued fraction in T's entries. The two are compared around each
 * value, at widths η from its gap up to the norm. A change of δ in T moves P by at most δ·P/η, and
 * one of γ in the components by about γ·√P; the error is in units of their sum. */

enum {
    WIDTH_RATIO = 16,
    LEAST_WIDTH = 32, /* times δ, or P would not be linear in it */
};

typedef struct {
    const eigenpairs *p;
    double *errors;
    double below, above; /* the nearest eigenvalues that were not asked for; infinite if none */
    double other_weight; /* of all those */
    double delta, gamma;
} spectrum;

static double smoothed_by_matrix(ref_tridiag t, double x, double width)
{
    double real = 1;
    double imaginary = 0; /* of a pivot, negated */
    for (int64_t i = t.n - 1; i >= 0; i--) {
        const double ratio = t.e[i] * t.e[i] / (real * real + imaginary * imaginary);
        real = t.d[i] - x - ratio * real;
        imaginary = width + ratio * imaginary;
    }
    return width * imaginary / (real * real + imaginary * imaginary);
}

static double peak(double distance, double width)
{
    return width * width / (distance * distance + width * width);
}

static double error_at(const spectrum *s, double x, double width)
{
    const eigenpairs *p = s->p;
    double claimed = 0;
    for (int64_t i = 0; i < p->count; i++) {
        claimed += p->vectors[i] * p->vectors[i] * peak(p->values[i] - x, width);
    }
    const double exact = smoothed_by_matrix(p->t, x, width);
    const double others = s->other_weight * peak(fmax(fmin(x - s->below, s->above - x), 0), width);
    const double excess = fmax(fmax(claimed - exact, exact - claimed - others), 0);
    return excess / (s->delta * exact / width + s->gamma * (sqrt(exact) + s->gamma));
}

/* Eigenvalues that were not asked for blur P, so a range needs widths well below its gaps. */
static bool measure_weights(int64_t first, int64_t end, void *shared)
{
    const spectrum *s = shared;
    const eigenpairs *p = s->p;
    for (int64_t j = first; j < end; j++) {
        const double x = p->values[j];
        const double before = j > 0 ? p->values[j - 1] : s->below;
        const double after = j + 1 < p->count ? p->values[j + 1] : s->above;
        const double gap = fmin(fmin(x - before, after - x), norm_of(p));
        const double finest = p->count < p->t.n ? cbrt(s->delta * gap * gap) : gap;
        double width = LEAST_WIDTH * s->delta;
        for (int level = 0; level == 0 || width < WIDTH_RATIO * WIDTH_RATIO * norm_of(p); level++) {
            const bool is_first_in_cell = j == 0 || floor(x / width) != floor(before / width);
            if (is_first_in_cell && WIDTH_RATIO * width >= finest) {
                s->errors[j] = fmax(s->errors[j], error_at(s, x, width));
            }
            width *= WIDTH_RATIO;
        }
    }
    return true;
}

vector_error vectors_weights(const eigenpairs *p)
{
    const double n = (double)p->t.n;
    AUTO_FREE double *errors = allocate((size_t)p->count, sizeof *errors);
    spectrum s = {p,
                  errors,
                  -INFINITY,
                  INFINITY,
                  .other_weight = p->count < p->t.n,
                  .delta = (4 + sqrt(n)) * p->epsilon * norm_of(p) + p->slack,
                  .gamma = n * p->epsilon};
    if (p->first > 0 && p->count > 0) {
        ref_stebz(&s.below, p->t, p->first - 1, 1, DBL_EPSILON);
    }
    if (p->first + p->count < p->t.n && p->count > 0) {
        ref_stebz(&s.above, p->t, p->first + p->count, 1, DBL_EPSILON);
    }
    visit_vectors(p->count, (double)p->count * n, measure_weights, &s);
    return worst_of(errors, p->count);
}

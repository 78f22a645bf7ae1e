/* A new problem with a kernel to tune: for each of a batch of symmetric positive definite
 * matrices A, the lower triangular L with a positive diagonal and L·Lᵀ = A.
 *
 *     assay tune cholesky n=8:64:x2 --plugin cholesky.c --trials 40 --out tuned
 *
 * Each variant adds one idea to the one before it:
 *
 *     naive        one matrix at a time, one dot product after another
 *     interleaved  several matrices at once, one in each lane of a vector
 *     tiled        and a tile of rows and columns of the factor at once, in registers
 */
#include <assay/plugin.h>

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef LANES
#define LANES 4
#endif

/* ---- The problem ---- */

enum { MATRICES, FACTORS }; /* the arrays */

/* Row i of matrix b. */
static inline double *row_of(const assay_array *array, int64_t b, int64_t i)
{
    return (double *)array->data + (b * array->cols + i) * array->cols;
}

static const char *describe(const assay_case *of, assay_layout *layout)
{
    const int64_t n = assay_case_value(of, "n").integer;
    const int64_t batch = assay_case_value(of, "batch").integer;
    const assay_array matrices = {.name = "A",
                                  .use = ASSAY_INPUT,
                                  .bits = 64,
                                  .rows = batch * n,
                                  .cols = n,
                                  .stride = 8 * n,
                                  .type = ASSAY_TYPE_F64,
                                  .dimensions = 3,
                                  .shape = {batch, n, n}};
    layout->arrays[MATRICES] = layout->arrays[FACTORS] = matrices;
    layout->arrays[FACTORS].name = "L";
    layout->arrays[FACTORS].use = ASSAY_OUTPUT;
    layout->work = (double)(batch * n) * (double)(n + 1) * (double)(2 * n + 1) / 6;
    layout->ceiling = "fp64";
    /* One triangle of A is read, and all of L is written. */
    layout->bytes = 8 * (double)(batch * n) * ((double)(n + 1) / 2 + (double)n);
    return NULL;
}

/* The diagonal outweighs the rest of its row, which makes the matrix positive definite. */
static const char *generate(const assay_case *of, const assay_array *arrays, void **state)
{
    (void)state;
    const assay_array *a = &arrays[MATRICES];
    uint64_t random = of->seed;
    for (int64_t b = 0; b < a->shape[0]; b++) {
        for (int64_t i = 0; i < a->cols; i++) {
            for (int64_t j = 0; j <= i; j++) {
                random = random * 6364136223846793005 + 1442695040888963407;
                const double entry = (double)(random >> 11) * DBL_EPSILON - 1;
                row_of(a, b, j)[i] = row_of(a, b, i)[j] =
                    entry + (i == j ? (double)a->cols + 1 : 0);
            }
        }
    }
    return NULL;
}

/* |A - L·Lᵀ| at (i, j), in units of ε·√(aᵢᵢ·aⱼⱼ). It is infinite if L has the wrong form there. */
static double error_at(const assay_array *a, const assay_array *l, int64_t b, int64_t i, int64_t j)
{
    const double *left = row_of(l, b, i);
    const double *right = row_of(l, b, j);
    if (j > i) {
        return left[j] == 0 ? 0 : INFINITY;
    }
    double residual = row_of(a, b, i)[j];
    for (int64_t k = 0; k <= j; k++) {
        residual -= left[k] * right[k];
    }
    const double unit = DBL_EPSILON * sqrt(row_of(a, b, i)[i] * row_of(a, b, j)[j]);
    return isnan(residual) || !(right[j] > 0) ? INFINITY : fabs(residual) / unit;
}

/* Sums in any order leave a residual of at most (n + 1)·ε/2 times |L|·|Lᵀ|, whose entries are at
 * most √(aᵢᵢ·aⱼⱼ). Computing the residual costs as much again, and a reciprocal one more rounding.
 */
static void check(const assay_case *of, const assay_array *before, const assay_array *after,
                  void **state, assay_verdict *verdict)
{
    (void)of, (void)state;
    const assay_array *a = &before[MATRICES];
    snprintf(verdict->check, sizeof verdict->check, "residual");
    verdict->error = 0;
    verdict->bound = (double)a->cols + 3;
    for (int64_t b = 0; b < a->shape[0]; b++) {
        for (int64_t i = 0; i < a->cols; i++) {
            for (int64_t j = 0; j < a->cols; j++) {
                const double error = error_at(a, &after[FACTORS], b, i, j);
                if (error > verdict->error) {
                    verdict->error = error;
                    snprintf(verdict->note, sizeof verdict->note,
                             "the worst is entry (%d, %d) of matrix %d", (int)i, (int)j, (int)b);
                }
            }
        }
    }
}

/* ---- naive ---- */

static assay_result naive(assay_call *call)
{
    const assay_array *a = &call->arrays[MATRICES];
    const assay_array *l = &call->arrays[FACTORS];
    for (int64_t b = 0; b < a->shape[0]; b++) {
        for (int64_t i = 0; i < a->cols; i++) {
            double *row = row_of(l, b, i);
            for (int64_t j = 0; j <= i; j++) {
                const double *above = row_of(l, b, j);
                double sum = row_of(a, b, i)[j];
                for (int64_t k = 0; k < j; k++) {
                    sum -= row[k] * above[k];
                }
                row[j] = j < i ? sum / above[j] : sqrt(sum);
            }
            memset(row + i + 1, 0, (size_t)(a->cols - i - 1) * sizeof *row);
        }
    }
    return ASSAY_DONE;
}

/* ---- interleaved and tiled ---- */

typedef double vector __attribute__((vector_size(LANES * sizeof(double))));

enum { MAX_TILE = 6 };

#ifdef __AVX512F__
enum { MAX_LANES = 8 };
#else
enum { MAX_LANES = 4 };
#endif

/* The lower triangles of LANES matrices, with room for whole tiles at the edges. The rest is
 * scratch. */
typedef struct {
    vector *entries;
    int64_t n, pitch;
} pack;

static vector *entry(pack p, int64_t i, int64_t j)
{
    return p.entries + i * p.pitch + j;
}

static pack pack_of(const assay_call *call)
{
    const int64_t n = call->arrays[MATRICES].cols;
    return (pack){call->state, n, n + MAX_TILE + assay_call_param(call, "pad").integer};
}

static assay_result open_pack(assay_call *call)
{
    const pack p = pack_of(call);
    call->workspace_bytes = (size_t)((p.n + MAX_TILE) * p.pitch) * sizeof(vector);
    call->state = aligned_alloc(sizeof(vector), call->workspace_bytes);
    if (!call->state) {
        return ASSAY_NO_MEMORY;
    }
    memset(call->state, 0, call->workspace_bytes);
    return ASSAY_DONE;
}

static void close_pack(assay_call *call)
{
    free(call->state);
}

/* Lanes past the end of the batch repeat its last matrix. */
static void load(pack p, const assay_array *a, int64_t first)
{
    for (int64_t i = 0; i < p.n; i++) {
        const double *rows[LANES];
        for (int lane = 0; lane < LANES; lane++) {
            rows[lane] = row_of(a, first + lane < a->shape[0] ? first + lane : a->shape[0] - 1, i);
        }
        for (int64_t j = 0; j <= i; j++) {
            vector gathered = {0};
            for (int lane = 0; lane < LANES; lane++) {
                gathered[lane] = rows[lane][j];
            }
            *entry(p, i, j) = gathered;
        }
    }
}

static void store(const assay_array *l, int64_t first, pack p)
{
    for (int lane = 0; lane < LANES && first + lane < l->shape[0]; lane++) {
        double *matrix = row_of(l, first + lane, 0);
        memset(matrix, 0, (size_t)(p.n * p.n) * sizeof *matrix);
        for (int64_t i = 0; i < p.n; i++) {
            for (int64_t j = 0; j <= i; j++) {
                matrix[i * p.n + j] = (*entry(p, i, j))[lane];
            }
        }
    }
}

/* Subtracts from the tile at (i, j) what the columns before j contribute. The sides are constants
 * wherever this is inlined, so the sums stay in registers. */
static inline __attribute__((always_inline)) void update_tile(pack p, int64_t i, int64_t j,
                                                              int rows, int cols)
{
    vector sums[MAX_TILE][MAX_TILE];
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < cols; c++) {
            sums[r][c] = (vector){0};
        }
    }
    for (int64_t k = 0; k < j; k++) {
        for (int r = 0; r < rows; r++) {
            for (int c = 0; c < cols; c++) {
                sums[r][c] += *entry(p, i + r, k) * *entry(p, j + c, k);
            }
        }
    }
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < cols; c++) {
            *entry(p, i + r, j + c) -= sums[r][c];
        }
    }
}

/* Updates the columns from j on that one tile spans. */
static void update_panel(pack p, int64_t j, int rows, int cols)
{
#define TILE(r, c)                                                                                 \
    for (int64_t i = j; rows == (r) && cols == (c) && i < p.n; i += (r)) {                         \
        update_tile(p, i, j, r, c);                                                                \
    }
#define TILES(r) TILE(r, 1) TILE(r, 2) TILE(r, 3) TILE(r, 4) TILE(r, 5) TILE(r, 6)
    // clang-format off
    TILES(1) TILES(2) TILES(3) TILES(4) TILES(5) TILES(6)
    // clang-format on
}

/* Finishes column j, which has had the updates of the columns before `first`. */
static void finish_column(pack p, int64_t first, int64_t j)
{
    vector scale = {0};
    for (int64_t i = j; i < p.n; i++) {
        vector sum = *entry(p, i, j);
        for (int64_t k = first; k < j; k++) {
            sum -= *entry(p, i, k) * *entry(p, j, k);
        }
        for (int lane = 0; i == j && lane < LANES; lane++) {
            scale[lane] = 1 / sqrt(sum[lane]);
        }
        *entry(p, i, j) = sum * scale;
    }
}

/* Asks for row i of these matrices, which will be needed after the ones in hand. */
static void prefetch_row(const assay_array *array, int64_t first, int64_t i, int64_t length)
{
    for (int64_t b = first; b < first + LANES && b < array->shape[0]; b++) {
        for (int64_t j = 0; j < length; j += 8) {
            __builtin_prefetch(row_of(array, b, i) + j);
        }
    }
}

static assay_result factor_batch(assay_call *call, int rows, int cols)
{
    const pack p = pack_of(call);
    const bool prefetches = assay_call_param(call, "prefetch").integer;
    for (int64_t first = 0; first < call->arrays[MATRICES].shape[0]; first += LANES) {
        load(p, &call->arrays[MATRICES], first);
        for (int64_t j = 0; j < p.n; j += cols) {
            if (j > 0) {
                update_panel(p, j, rows, cols);
            }
            for (int64_t c = j; c < j + cols && c < p.n; c++) {
                finish_column(p, j, c);
                if (prefetches) {
                    prefetch_row(&call->arrays[MATRICES], first + LANES, c, c + 1);
                    prefetch_row(&call->arrays[FACTORS], first, c, p.n);
                }
            }
        }
        store(&call->arrays[FACTORS], first, p);
    }
    return ASSAY_DONE;
}

static assay_result interleaved(assay_call *call)
{
    return factor_batch(call, 1, 1);
}

static assay_result tiled(assay_call *call)
{
    return factor_batch(call, (int)assay_call_param(call, "rows").integer,
                        (int)assay_call_param(call, "cols").integer);
}

static const char *tiled_declines(const assay_call *call)
{
    const int64_t sums =
        assay_call_param(call, "rows").integer * assay_call_param(call, "cols").integer;
    return assay_call_param(call, "lanes").integer > MAX_LANES ? "this CPU's vectors are narrower"
           : sums > 24 ? "no CPU has the registers for such a tile"
                       : NULL;
}

/* ---- lapack ---- */

/* assay has loaded LAPACK for its own references, so this needs no flags. */
extern void dpotrf_(const char *triangle, const int *n, double *a, const int *stride, int *info,
                    size_t triangle_length) __attribute__((weak));

static const char *lapack_declines(const assay_call *call)
{
    (void)call;
    return dpotrf_ ? NULL : "this process has no LAPACK";
}

/* LAPACK goes by columns, so its upper triangle is our lower one. */
static assay_result lapack(assay_call *call)
{
    const assay_array *a = &call->arrays[MATRICES];
    const assay_array *l = &call->arrays[FACTORS];
    const int n = (int)a->cols;
    int info = 0;
    for (int64_t b = 0; b < a->shape[0] && info == 0; b++) {
        memset(row_of(l, b, 0), 0, (size_t)n * (size_t)l->stride);
        for (int i = 0; i < n; i++) {
            memcpy(row_of(l, b, i), row_of(a, b, i), (size_t)(i + 1) * sizeof(double));
        }
        dpotrf_("U", &n, row_of(l, b, 0), &n, &info, 1);
    }
    return info == 0 ? ASSAY_DONE : ASSAY_FAILED;
}

/* ---- The tables ---- */

static const assay_axis axes[] = {
    {sizeof(assay_axis), "n", "rows and columns", .preset = "32", .least = 1, .most = 4096},
    {sizeof(assay_axis), "batch", "matrices", .preset = "64", .least = 1, .most = 1 << 24},
    {0},
};

static const assay_family families[] = {
    {sizeof(assay_family), "random", .summary = "diagonally dominant"},
    {0},
};

static const assay_param tiled_params[] = {
    {sizeof(assay_param), "lanes", "2,4,8", ASSAY_MACRO(LANES)},
    {sizeof(assay_param), "rows", "1:6", .preset = "2"},
    {sizeof(assay_param), "cols", "1:6", .preset = "2"},
    {sizeof(assay_param), "pad", .values = "0,1"},
    {sizeof(assay_param), "prefetch", .values = "0,1"},
    {0},
};

static const assay_variant variants[] = {
    {sizeof(assay_variant), "naive", .role = ASSAY_ROLE_BASELINE, .run = naive},
    {sizeof(assay_variant), "interleaved", .open = open_pack, .run = interleaved,
     .close = close_pack},
    {sizeof(assay_variant), "tiled", .open = open_pack, .run = tiled, .close = close_pack,
     .params = tiled_params, .declines = tiled_declines},
    {sizeof(assay_variant), "lapack", .role = ASSAY_ROLE_PEER, .run = lapack,
     .declines = lapack_declines},
    {0},
};

static const assay_problem problems[] = {
    {.size = sizeof(assay_problem),
     .name = "cholesky",
     .summary = "Cholesky factors of a batch of matrices",
     .rate_unit = "flop/s",
     .error_unit = "ε·diagonal",
     .axes = axes,
     .families = families,
     .variants = variants,
     .quick = "n=1,2,3,7,12,13,32,65 batch=1,19", /* tiles and vectors, whole and cut short */
     .describe = describe,
     .generate = generate,
     .check = check},
    {0},
};

const assay_module assay_plugin = {sizeof(assay_module), ASSAY_PLUGIN_VERSION, "cholesky", "1.0",
                                   .problems = problems};

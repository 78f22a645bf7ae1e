#include "problems/common/axes.h"
#include "problems/common/library.h"
#include "problems/tridiag_eig/unit.h"
#include "support/memory.h"

#include <assay/tridiag.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static assay_status call_library(assay_context *context, const assay_case *test_case,
                                 const assay_array *x)
{
    const int64_t n = x[EIG_DIAGONAL].cols;
    const assay_tridiag t = {(assay_real)axis_integer(test_case, "type"),
                             x[EIG_DIAGONAL].data,
                             x[EIG_OFF_DIAGONAL].data,
                             n,
                             x[EIG_DIAGONAL].rows,
                             n};
    void *values = x[EIG_VALUES].data;
    void *vectors = x[EIG_VECTORS].data;
    assay_status *statuses = x[EIG_STATUSES].data;
    int64_t *counts = x[EIG_COUNTS].data;
    const int64_t count = x[EIG_VALUES].cols;
    const assay_components components = axis_integer(test_case, "vectors") == VECTORS_ALL
                                            ? ASSAY_ALL_COMPONENTS
                                            : ASSAY_FIRST_COMPONENT;
    const double tolerance = assay_case_value(test_case, "tol").real;
    if (x[EIG_SHIFTS].use) {
        return assay_tridiag_count(context, counts, statuses, t, x[EIG_SHIFTS].data,
                                   x[EIG_SHIFTS].cols);
    }
    if (x[EIG_COUNTS].use) {
        const double low = assay_case_value(test_case, "low").real;
        const double high = assay_case_value(test_case, "high").real;
        return x[EIG_VECTORS].use
                   ? assay_tridiag_vectors_between(context, values, vectors, count, counts,
                                                   statuses, t, low, high, components)
                   : assay_tridiag_eig_between(context, values, count, counts, statuses, t, low,
                                               high, tolerance);
    }
    const int64_t first = axis_integer(test_case, "first");
    return x[EIG_VECTORS].use
               ? assay_tridiag_vectors(context, values, vectors, statuses, t, first, count,
                                       components)
               : assay_tridiag_eig(context, values, statuses, t, first, count, tolerance);
}

static assay_result run_library(assay_call *call)
{
    return library_result(call, call_library(call->state, call->of, call->arrays));
}

/* Copies what is wanted of a matrix's n vectors. NULL stands for NaN. */
static void pick_vectors(const assay_call *call, int64_t index, const void *all)
{
    const assay_array *to = &call->arrays[EIG_VECTORS];
    const int64_t n = call->arrays[EIG_DIAGONAL].cols;
    const int64_t first = axis_integer(call->of, "first");
    const int64_t count = call->arrays[EIG_VALUES].cols;
    const int64_t components = axis_integer(call->of, "vectors") == VECTORS_ALL ? n : 1;
    for (int64_t j = 0; j < count; j++) {
        for (int64_t i = 0; i < components; i++) {
            ref_set_real(to->data, to->bits, (index * count + j) * components + i,
                         all ? ref_real(all, to->bits, (first + j) * n + i) : NAN);
        }
    }
}

/* dstedc finds every vector. It writes to the output if that holds them all, and else to `state`.
 */
static bool solve_whole(const assay_call *call, int64_t index, double *values, ref_tridiag t)
{
    const assay_array *vectors = &call->arrays[EIG_VECTORS];
    void *all = call->state || !vectors->use ? call->state : eig_row(vectors, index * t.n);
    const bool fine = !t.finite || ref_spectrum(values, all, t, call->arrays[EIG_VALUES].bits);
    if (vectors->use && (call->state || !t.finite)) {
        pick_vectors(call, index, t.finite ? all : NULL);
    }
    return fine;
}

/* Every routine gets the scaled matrix. */
static assay_result run_lapack(assay_call *call, bool by_bisection)
{
    const assay_array *x = call->arrays;
    const int bits = x[EIG_VALUES].bits;
    const int64_t n = x[EIG_DIAGONAL].cols;
    const int64_t first = axis_integer(call->of, "first");
    const double tolerance = assay_case_value(call->of, "tol").real;
    AUTO_FREE double *values = allocate((size_t)n, sizeof *values);
    bool fine = true;
    for (int64_t index = 0; fine && index < x[EIG_VALUES].rows; index++) {
        const ref_tridiag t = matrix_of(x, index);
        if (by_bisection) {
            fine = !t.finite || ref_stebz(values + first, t, first, x[EIG_VALUES].cols,
                                          fmin(ldexp(tolerance, -t.exponent), 1));
        } else {
            fine = solve_whole(call, index, values, t);
        }
        for (int64_t i = 0; i < x[EIG_VALUES].cols; i++) {
            ref_set_real(eig_row(&x[EIG_VALUES], index), bits, i,
                         t.finite ? ldexp(values[first + i], t.exponent) : NAN);
        }
        *(assay_status *)eig_row(&x[EIG_STATUSES], index) = t.finite ? ASSAY_OK : ASSAY_NOT_FINITE;
        ref_tridiag_free(t);
    }
    if (!fine) {
        snprintf(call->note, sizeof call->note, "LAPACK did not converge");
    }
    return fine ? ASSAY_DONE : ASSAY_FAILED;
}

static assay_result run_stebz(assay_call *call)
{
    return run_lapack(call, true);
}

/* Its error on Wilkinson's matrix grows faster than the peers' bound does. */
static assay_result open_sterf(assay_call *call)
{
    const assay_array *d = &call->arrays[EIG_DIAGONAL];
    const int most = d->type == ASSAY_TYPE_F64 ? 1024 : 256;
    if (call->of->family && strcmp(call->of->family->name, "wilkinson") == 0 && d->cols > most) {
        snprintf(call->note, sizeof call->note,
                 "its error on this family can exceed the bound beyond %d rows", most);
        return ASSAY_DECLINED;
    }
    return ASSAY_DONE;
}

static assay_result run_whole(assay_call *call)
{
    return run_lapack(call, false);
}

/* It finds every eigenvalue, however few are wanted. */
static double estimate_sterf(const assay_case *test_case)
{
    const double seconds_a_row_squared = 2.5e-8;
    return seconds_a_row_squared * pow(assay_case_value(test_case, "n").real, 2) *
           assay_case_value(test_case, "batch").real;
}

static assay_result open_stedc(assay_call *call)
{
    const assay_array *vectors = &call->arrays[EIG_VECTORS];
    const int64_t n = call->arrays[EIG_DIAGONAL].cols;
    if (!vectors->use || n * n > INT32_MAX / 2) {
        snprintf(call->note, sizeof call->note, "%s",
                 vectors->use ? "its workspace would be too large to index"
                              : "it needs vectors=all or vectors=first");
        return ASSAY_DECLINED;
    }
    if (axis_integer(call->of, "vectors") == VECTORS_FIRST || call->arrays[EIG_VALUES].cols < n) {
        call->state = allocate((size_t)(n * n), (size_t)vectors->bits / 8);
    }
    return ASSAY_DONE;
}

static void close_stedc(assay_call *call)
{
    free(call->state);
}

static double estimate_stedc(const assay_case *test_case)
{
    const double rows_at_twice_sterf = 1000;
    return estimate_sterf(test_case) *
           (1 + assay_case_value(test_case, "n").real / rows_at_twice_sterf);
}

const assay_variant eig_variants[] = {
    LIBRARY_VARIANT("cuda", TUNED, CUDA, 1e11, run_library, .extensions = "*"),
    LIBRARY_VARIANT("cuda-baseline", BASELINE, CUDA, 1e9, run_library),
    LIBRARY_VARIANT("cpu", TUNED, HOST, 4e8, run_library, .extensions = "*"),
    REFERENCE_VARIANT("lapack", STEBZ_RATE, run_stebz),
    {sizeof(assay_variant), "lapack-sterf", .role = ASSAY_ROLE_PEER, .open = open_sterf,
     .run = run_whole, .estimate = estimate_sterf},
    {sizeof(assay_variant), "lapack-stedc", .role = ASSAY_ROLE_PEER, .open = open_stedc,
     .run = run_whole, .close = close_stedc, .estimate = estimate_stedc, .extensions = "vectors"},
    {0},
};

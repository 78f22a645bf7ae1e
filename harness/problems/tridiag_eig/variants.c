#include "problems/common/axes.h"
#include "problems/common/library.h"
#include "problems/tridiag_eig/eig.h"
#include "reference/tridiag.h"
#include "support/memory.h"

#include <assay/tridiag.h>
#include <math.h>
#include <stdio.h>

static assay_result run_library(assay_call *call)
{
    const assay_array *x = call->arrays;
    const int64_t n = x[EIG_DIAGONAL].cols;
    const assay_tridiag t = {(assay_real)axis_integer(call->of, "type"),
                             x[EIG_DIAGONAL].data,
                             x[EIG_OFF_DIAGONAL].data,
                             n,
                             x[EIG_DIAGONAL].rows,
                             n};
    return library_result(call,
                          assay_tridiag_eig(call->state, x[EIG_VALUES].data, x[EIG_STATUSES].data,
                                            t, axis_integer(call->of, "first"), x[EIG_VALUES].cols,
                                            assay_case_value(call->of, "tol").real));
}

/* Both routines get the scaled matrix. */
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
        const ref_tridiag t = ref_tridiag_scaled(eig_row(&x[EIG_DIAGONAL], index),
                                                 eig_row(&x[EIG_OFF_DIAGONAL], index), bits, n);
        fine = !t.finite || (by_bisection ? ref_stebz(values + first, t, first, x[EIG_VALUES].cols,
                                                      fmin(ldexp(tolerance, -t.exponent), 1))
                                          : ref_sterf(values, t, bits));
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

static assay_result run_sterf(assay_call *call)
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

const assay_variant eig_variants[] = {
    LIBRARY_VARIANT("cuda", TUNED, CUDA, 1e11, run_library),
    LIBRARY_VARIANT("cuda-baseline", BASELINE, CUDA, 1e9, run_library),
    LIBRARY_VARIANT("cpu", TUNED, HOST, 4e8, run_library),
    REFERENCE_VARIANT("lapack", STEBZ_RATE, run_stebz),
    {sizeof(assay_variant), "lapack-sterf", .role = ASSAY_ROLE_PEER, .open = open_sterf,
     .run = run_sterf, .estimate = estimate_sterf},
    {0},
};

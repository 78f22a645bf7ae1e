#include "problems/common/library.h"
#include "problems/det/det.h"
#include "reference/blas.h"
#include "reference/det.h"

#include <assay/det.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* What one core does by dgetrf, in the layout's effort a second. */
#define GETRF_RATE 1e9

static assay_result run_library(assay_call *call)
{
    const assay_array *x = call->arrays;
    const int64_t n = x[DET_MATRICES].cols;
    const int64_t row_stride = det_row_stride(&x[DET_MATRICES]);
    const assay_matrices a = {x[DET_MATRICES].type == ASSAY_TYPE_F64 ? ASSAY_F64 : ASSAY_F32,
                              x[DET_MATRICES].data,
                              n,
                              row_stride,
                              x[DET_VALUES].rows,
                              n * row_stride};
    if (x[DET_INVERSES].use) {
        return library_result(call, assay_inverse(call->state, x[DET_INVERSES].data,
                                                  x[DET_SIGNS].data, x[DET_VALUES].data, NULL, a));
    }
    return library_result(
        call, x[DET_SIGNS].use
                  ? assay_det_log(call->state, x[DET_SIGNS].data, x[DET_VALUES].data, NULL, a)
                  : assay_det(call->state, x[DET_VALUES].data, NULL, a));
}

static assay_result open_lapack(assay_call *call)
{
    const char *objection = det_beyond_plain_getrf(call->of);
    if (objection) {
        snprintf(call->note, sizeof call->note, "%s", objection);
        return ASSAY_DECLINED;
    }
    call->state = ref_det_scratch(call->arrays[DET_MATRICES].cols);
    return ASSAY_DONE;
}

static assay_result run_lapack(assay_call *call)
{
    const assay_array *x = call->arrays;
    const assay_array *a = &x[DET_MATRICES];
    const int openmp_threads = ref_blas_begin_serial();
    for (int64_t i = 0; i < x[DET_VALUES].rows; i++) {
        const ref_det det =
            x[DET_INVERSES].use
                ? ref_inverse_plain(call->state, det_matrix(&x[DET_INVERSES], i), det_matrix(a, i),
                                    a->bits, a->cols, det_row_stride(a))
                : ref_det_plain(call->state, det_matrix(a, i), a->bits, a->cols, det_row_stride(a));
        if (x[DET_SIGNS].use) {
            ref_set_real(x[DET_SIGNS].data, a->bits, i, (det.value > 0) - (det.value < 0));
            ref_set_real(x[DET_VALUES].data, a->bits, i,
                         log(fabs(det.value)) + det.exponent * M_LN2);
        } else {
            ref_set_real(x[DET_VALUES].data, a->bits, i, ldexp(det.value, det.exponent));
        }
    }
    ref_blas_end_serial(openmp_threads);
    return ASSAY_DONE;
}

static void close_lapack(assay_call *call)
{
    free(call->state);
}

const assay_variant det_variants[] = {
    LIBRARY_VARIANT("cuda", TUNED, CUDA, 5e11, run_library, .extensions = "inverse"),
    LIBRARY_VARIANT("cuda-panels", TUNED, CUDA, 1e10, run_library, .extensions = "inverse"),
    LIBRARY_VARIANT("cpu", TUNED, HOST, 4e9, run_library, .extensions = "inverse"),
    LIBRARY_VARIANT("cpu-baseline", BASELINE, HOST, 2e9, run_library),
    {sizeof(assay_variant), "lapack", .role = ASSAY_ROLE_REFERENCE, .nominal_rate = GETRF_RATE,
     .open = open_lapack, .run = run_lapack, .close = close_lapack, .extensions = "inverse"},
    {0},
};

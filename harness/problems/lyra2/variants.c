#include "problems/common/axes.h"
#include "problems/common/library.h"
#include "problems/lyra2/lyra2.h"

#include <stdio.h>

static assay_result run_library(assay_call *call)
{
    const assay_case *test_case = call->of;
    const assay_array *digests = &call->arrays[LYRA2_DIGESTS];
    const lyra2_inputs in = lyra2_inputs_of(test_case, call->arrays);
    const ref_lyra2_shape shape = lyra2_shape(test_case);
    const assay_lyra2_parameters parameters = {(assay_lyra2_version)shape.version,
                                               (int64_t)shape.time, (int64_t)shape.rows,
                                               (int64_t)shape.cols, digests->cols};
    return library_result(call, assay_lyra2(call->state, digests->data, in.passwords, in.salts,
                                            digests->rows, parameters));
}

static assay_result run_reference(assay_call *call)
{
    const assay_array *digests = &call->arrays[LYRA2_DIGESTS];
    const lyra2_inputs in = lyra2_inputs_of(call->of, call->arrays);
    const ref_lyra2_shape shape = lyra2_shape(call->of);
    for (int64_t i = 0; i < digests->rows; i++) {
        if (!ref_lyra2((uint8_t *)digests->data + i * digests->stride,
                       lyra2_string(in.passwords, i), lyra2_string(in.salts, i), shape)) {
            snprintf(call->note, sizeof call->note, "no memory for the matrix");
            return ASSAY_NO_MEMORY;
        }
    }
    return ASSAY_DONE;
}

const assay_variant lyra2_variants[] = {
    LIBRARY_VARIANT("cuda", TUNED, CUDA, 1e10, run_library),
    LIBRARY_VARIANT("cuda-baseline", BASELINE, CUDA, 6e10, run_library),
    LIBRARY_VARIANT("cpu", TUNED, HOST, 2e8, run_library),
    REFERENCE_VARIANT("reference", REFERENCE_ROUND_RATE, run_reference),
    {0},
};

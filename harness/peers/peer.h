/* What the M4RI and M4RIE modules share. Both keep rows as the harness does, so the copies in and
 * out, which are inside the time, are a memcpy a row. */
#pragma once

#include "problems/field_mul/mul.h"
#include "problems/field_rref/rref.h"

#include <m4ri/m4ri.h>

#define PEER_VARIANT(library, for_problem, rate, opener, runner, closer)                           \
    {                                                                                              \
        sizeof(assay_variant), library, for_problem, ASSAY_ROLE_PEER,                              \
            .nominal_rate = (rate), .open = (opener), .run = (runner), .close = (closer)           \
    }

/* Declines what these libraries do not do, or would abort on. */
assay_result peer_accept(assay_call *call);

/* Matrix `index` of the array, as rows of bits. */
void peer_import(mzd_t *to, const assay_array *array, int64_t index);
void peer_export(const assay_array *array, int64_t index, const mzd_t *from);

/* Writes out the rank of matrix `index` and, if they are wanted, its reduced form and pivots. */
void peer_export_reduced(const assay_array *arrays, int64_t index, const mzd_t *reduced,
                         int64_t rank);

/* The matrices of an elimination's batch, one at a time. */
#pragma once

#include "problems/common/field.h"
#include "problems/field_rref/rref.h"

/* One matrix of a batch, and its outputs. What the operation does not use is NULL. */
typedef struct {
    rref_op op;
    ref_matrix a, b, result;
    int64_t *count, *pivots, *rows;
    assay_status *status;
} member;

member member_of(const assay_case *test_case, const assay_array *arrays, int64_t index);

/* As batch_visit, over the case's matrices. */
int64_t members_visit(const assay_case *test_case, bool (*visit)(int64_t index, void *shared),
                      void *shared);

/* A whole batch, for members_visit. */
typedef struct {
    const assay_case *test_case;
    const assay_array *arrays;
} members;

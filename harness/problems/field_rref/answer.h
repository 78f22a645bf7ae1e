/* The right answer to each operation, read off a reduced row echelon form. */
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

/* Every output but the independent rows, from A's reduced form, or that of A with B or the identity
 * beside it. */
void answer_from_reduced(member to, ref_matrix reduced, int64_t rank);

/* The same from the inputs. */
void answer_by(ref_reducer *reduce, member to);

/* What is known of one input: a copy of its arrays with the right outputs. */
typedef struct {
    assay_array arrays[RREF_ARRAYS];
    const char *source; /* the name of the check; NULL until the outputs are filled in */
    bool invertible;    /* some matrix is, by how it was made; only the statuses are filled in */
} expected_answer;

expected_answer *expected_answer_create(const assay_array *arrays);

bool rref_suits_flint(const assay_case *test_case);

/* How a reduced form is found where none was planted. */
typedef struct {
    const char *name;
    ref_reducer *reduce;
} oracle;

oracle rref_oracle(const assay_case *test_case);

/* For the parts of a case that its check is not named after. */
ref_reducer *rref_quickest_reducer(const assay_case *test_case);

/* The right answer to each operation, read off a reduced row echelon form. */
#pragma once

#include "problems/field_rref/member.h"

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

/* FLINT's product where that is affordable, and Freivalds' test where it is not. */
#include "problems/common/field.h"
#include "problems/field_mul/mul.h"
#include "support/memory.h"

#include <stdlib.h>

typedef struct {
    ref_product truth;
    ref_matrix untransposed; /* B, if it was given transposed */
    ref_matrix expected;     /* from FLINT; otherwise there is a probe */
    uint64_t *probe, *fingerprint;
} expected_answer;

static bool suits_flint(ref_product truth)
{
    const double conversion = field_entry_cost(truth.a.field);
    const double m = (double)truth.a.rows + conversion;
    const double k = (double)truth.a.cols + conversion;
    const double n = (double)truth.b.cols + conversion;
    const double rate = truth.a.field.bits == 1 ? FLINT_GF2_MUL_RATE : FLINT_GF256_MUL_RATE;
    return m * k * n / rate <= FLINT_BUDGET_SECONDS;
}

static expected_answer *compute_reference(const assay_case *test_case, const assay_array *arrays)
{
    expected_answer *known = allocate(1, sizeof *known);
    ref_product *truth = &known->truth;
    truth->a = field_matrix(test_case, &arrays[MUL_A]);
    truth->b = field_matrix(test_case, &arrays[MUL_B]);
    if (mul_op_of(test_case) == OP_MUL_BT) {
        truth->b = known->untransposed = ref_transposed(truth->b);
    } else if (mul_op_of(test_case) == OP_ADDMUL) {
        truth->c = field_matrix(test_case, &arrays[MUL_C]);
    }
    if (suits_flint(*truth)) {
        known->expected = ref_zeros(truth->a.field, truth->a.rows, truth->b.cols);
        ref_flint_multiply(known->expected, truth->a, truth->b);
        if (truth->c.data) {
            ref_add(known->expected, truth->c);
        }
    } else {
        known->probe = field_probe(truth->b.cols, test_case->seed);
        known->fingerprint = ref_fingerprint(*truth, known->probe);
    }
    return known;
}

void mul_check(const assay_case *test_case, const assay_array *before, const assay_array *after,
               void **state, assay_verdict *verdict)
{
    if (!*state) {
        *state = compute_reference(test_case, before);
    }
    const expected_answer *known = *state;
    const ref_matrix found = field_matrix(test_case, &after[MUL_C]);
    if (known->probe) {
        field_verdict(verdict, "freivalds", "C",
                      ref_freivalds(known->truth, known->probe, known->fingerprint, found));
    } else {
        field_verdict(verdict, "flint", "C", ref_compare(known->expected, found));
    }
}

void mul_release(void *state)
{
    AUTO_FREE expected_answer *known = state;
    ref_free(known->untransposed);
    ref_free(known->expected);
    free(known->probe);
    free(known->fingerprint);
}

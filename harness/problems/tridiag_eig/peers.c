/* The inputs on which a solver that takes a matrix as it stands may go wrong, and those that it
 * says it could not solve. */
#include "problems/tridiag_eig/unit.h"

static const char *examine_matrix(ref_tridiag t, assay_type type, int info)
{
    if (!t.finite) {
        return "the library does not look for NaN or infinity";
    }
    if (ldexp(t.norm, t.exponent) > sqrt(type == ASSAY_TYPE_F32 ? FLT_MAX : DBL_MAX)) {
        return "the library does not scale its input, whose squares can overflow";
    }
    /* As in LAPACK, this counts the entries that did not converge. */
    return info > 0 && info <= t.n ? "the library reported that it did not converge" : NULL;
}

const char *eig_beyond_peers(const assay_case *test_case, const assay_array *before,
                             const assay_array *after)
{
    (void)test_case;
    const char *reason = NULL;
    for (int64_t i = 0; !reason && i < before[EIG_DIAGONAL].rows; i++) {
        const ref_tridiag t = matrix_of(before, i);
        reason = examine_matrix(t, before[EIG_DIAGONAL].type,
                                *(const int *)eig_row(&after[EIG_STATUSES], i));
        ref_tridiag_free(t);
    }
    return reason;
}

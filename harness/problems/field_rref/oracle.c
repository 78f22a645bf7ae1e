#include "problems/field_rref/oracle.h"

#include "problems/common/field.h"
#include "problems/field_rref/certified.h"
#include "problems/field_rref/rref.h"

bool rref_suits_flint(const assay_case *test_case)
{
    /* Entries copied into FLINT's matrices and back in a second, which is most of a thin case. */
    const double entry_rate = field_of(test_case).bits == 1 ? 2e8 : 5e6;
    const double rate = field_of(test_case).bits == 1 ? FLINT_GF2_RREF_RATE : FLINT_GF256_RREF_RATE;
    const double entries = assay_case_value(test_case, "m").real *
                           assay_case_value(test_case, "n").real *
                           assay_case_value(test_case, "batch").real;
    return rref_work(test_case) / rate + entries / entry_rate <= FLINT_BUDGET_SECONDS;
}

static bool repays_certificate(const assay_case *test_case)
{
    /* Below this, plain elimination costs no more than a certificate. */
    enum { CERTIFIED_MIN = 1024 };
    return axis_integer(test_case, "m") >= CERTIFIED_MIN &&
           axis_integer(test_case, "n") >= CERTIFIED_MIN;
}

oracle rref_oracle(const assay_case *test_case)
{
    if (rref_suits_flint(test_case)) {
        return (oracle){"flint", ref_flint_reduce};
    }
    return repays_certificate(test_case) && !test_case->family
               ? (oracle){"certificate", certified_reduce}
               : (oracle){"elimination", ref_plain_reduce};
}

ref_reducer *rref_quickest_reducer(const assay_case *test_case)
{
    return repays_certificate(test_case) ? certified_reduce : rref_oracle(test_case).reduce;
}

/* Which elimination a case can afford as its reference. */
#pragma once

#include "reference/algebra.h"

#include <assay/plugin.h>

bool rref_suits_flint(const assay_case *test_case);

/* How a reduced form is found where none was planted. */
typedef struct {
    const char *name;
    ref_reducer *reduce;
} oracle;

oracle rref_oracle(const assay_case *test_case);

/* For the parts of a case that its check is not named after. */
ref_reducer *rref_quickest_reducer(const assay_case *test_case);

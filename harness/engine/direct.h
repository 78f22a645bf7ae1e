/* One call of a variant in this process, on arrays that the caller holds on the host. */
#pragma once

#include "plan/case.h"

/* A variant that declines is the machine's lack. The library's GPU variants take host
 * arrays too. */
bool direct_run(const problem_case *test_case, const assay_variant *variant,
                const assay_array *arrays, failure *why);

/* The same on the case's own data, laid out as `assay verify` does it: on the variant's device,
 * with poison and guard zones. The outputs go to `answer`. If `verdict` is not NULL, the call is
 * judged, and so is a second one on an altered copy. */
bool direct_run_guarded(const problem_case *test_case, const assay_variant *variant,
                        const assay_array *answer, assay_verdict *verdict, failure *why);

/* Whether the variant could run the case here. If not, `why` has the reason. */
bool direct_probe(const problem_case *test_case, const assay_variant *variant, failure *why);

/* The problem's check of those arrays, none of which may be both input and output. */
assay_verdict direct_check(const problem_case *test_case, const assay_variant *variant,
                           const assay_array *arrays);

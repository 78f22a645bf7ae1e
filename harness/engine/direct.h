/* One row in this process rather than in a worker, for its answer rather than its time. */
#pragma once

#include "engine/call.h"

/* Calls the variant on each input that the mode gives. The first call's outputs end up in `answer`,
 * whose arrays lie on the host. If the variant declines, it fails with EXIT_MACHINE_LACKS.
 * `verdict` may be NULL. */
bool direct_run(const problem_case *test_case, planned_row row, fixture_mode mode,
                const assay_array *answer, assay_verdict *verdict, failure *why);

/* Warms the variant up on both inputs, and then makes one call with the profiler on. All three
 * answers are judged. */
bool direct_profile(const problem_case *test_case, planned_row row, profiler_switch *profiler,
                    failure *why);

/* Whether the variant could run the case here. If not, `why` has the reason. */
bool direct_probe(const problem_case *test_case, const assay_variant *variant, failure *why);

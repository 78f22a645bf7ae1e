/* Right answers, and the ways to spoil them that several problems' wrong kernels share. */
#pragma once

#include <assay/plugin.h>

/* Runs the problem's variant `cpu`. */
assay_result solve_rightly(assay_call *call);

/* The same as if an axis had another value. */
assay_result solve_with(assay_call *call, const char *axis, int64_t value);

/* The same, and then flips a bit of an array's last row, counting from its last entry. */
assay_result flip_after_solving(assay_call *call, int array, int64_t offset);

assay_result wrong_poly(assay_call *call);
assay_result zeros(assay_call *call);

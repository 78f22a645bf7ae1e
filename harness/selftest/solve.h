/* Right answers, for wrong kernels to spoil. */
#pragma once

#include <assay/plugin.h>

/* Runs the problem's variant `cpu`. */
assay_result solve_rightly(assay_call *call);

/* The same as if an axis had another value. */
assay_result solve_with(assay_call *call, const char *axis, int64_t value);

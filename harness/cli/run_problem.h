#pragma once

#include "problems/common/operation.h"

/* The operation that every problem has, under its own name. The request's files are those of the
 * input arrays in order, among the KEY=VALUE settings of `assay verify`. */
bool run_problem(const run_request *asked, failure *why);

#pragma once

#include "problems/common/operation.h"

#include <unistd.h>

/* A file's name may hold an equals sign too. */
static inline bool is_run_setting(const char *operand)
{
    return is_setting(operand) && access(operand, F_OK) != 0;
}

/* The operation that every problem has, under its own name. The request's files are those of the
 * input arrays in order, among the KEY=VALUE settings of `assay verify`. */
bool run_problem(const run_request *asked, failure *why);

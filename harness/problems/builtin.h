/* What a built-in problem has beyond a plug-in's: its operations, and its self-test. */
#pragma once

#include "problems/common/operation.h"
#include "problems/common/selftest.h"
#include "problems/problems.h"

#define DECLARE_TABLES(name)                                                                       \
    extern const run_operation name##_operations[];                                                \
    extern const selftest_case name##_selftest[];
BUILTIN_PROBLEMS(DECLARE_TABLES)

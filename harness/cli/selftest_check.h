#pragma once

#include "cli/options.h"

/* How a row of a self-test ended. The last two fail it. */
typedef enum { CAUGHT, PASSED, SKIPPED, MISSED, WRONG, GRADES } grade;

const char *grade_name(grade found);

/* `assay selftest PROBLEM [KEY=VALUES...]`: gives the problem's check wrong answers, and fails if
 * it lets one pass. */
bool selftest_check(const invocation *asked, failure *why);

/* Looking at folders of results. */
#pragma once

#include "support/testing.h"

/* Asserts that two folders are whole, and have the same rows and samples but for their times. */
void assert_same_rows(const char *expected, const char *found);

size_t count_runs(const char *folder);

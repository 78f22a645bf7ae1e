#pragma once

#include "problems/common/selftest.h"

/* The faults that any kernel can have, on the problem of the plug-in faulty.c. */
extern const selftest_case scale_selftest[];

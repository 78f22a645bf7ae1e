#pragma once

#include "plan/invocation.h"

/* Starts the command again inside Python if a plug-in is a .py file, or if ASSAY_PYTHON names an
 * interpreter for the peers. It returns only if there is no need, or after a failure. */
bool python_start_if_wanted(const invocation *asked, failure *why);

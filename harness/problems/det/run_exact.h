#pragma once

#include "problems/common/operation.h"

bool run_det_exact(const run_request *asked, failure *why);

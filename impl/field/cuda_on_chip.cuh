#pragma once

#include "field/kernels.h"

/* Does the whole job if its matrices fit in shared memory, and says whether it has. */
bool eliminate_on_chip(assay_context *context, const field *f, const elimination *job);

#pragma once

#include "field/algebra.h"

/* Does the job for one matrix, by the blocked algorithm. The caller releases its workspace. */
void eliminate_in_blocks(const algebra *with, const elimination *job);

#pragma once

#include "device/machine.h"
#include "plan/plan.h"

/* Describes the machine, with the ceilings that the plan's rows need if it is timed. It starts CUDA
 * and OpenMP, so only a worker may call it. */
void describe_machine(machine *here, const plan *work);

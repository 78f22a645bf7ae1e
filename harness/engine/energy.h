/* What a call costs in joules, by the GPU's own counter. */
#pragma once

#include "engine/call.h"

/* Runs a loop of calls for over a second, and judges the answer that the last one leaves. Where
 * there is no counter, the outcome gets the reason. */
void energy_measure(running_row *row);

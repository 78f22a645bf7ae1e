/* The calls that verify one row. */
#pragma once

#include "engine/call.h"

/* Calls the variant on both inputs, and then again and again while that is cheap, since a race may
 * show only once in a thousand calls. After a failure it goes on a little, to see how often. */
void repeats_run(running_row *row, sampling limits);

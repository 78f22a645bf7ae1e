/* Timing calls on fresh inputs, which the variant cannot have seen or foreseen.
 *
 * Samples are all taken on one input, so a kernel could keep its answer or a repacked operand. But
 * it would then be slower on a fresh input, and if it always is, those times become its samples.
 */
#pragma once

#include "engine/call.h"

/* Until a fresh input has gone about as fast as the samples, or enough have not. */
bool fresh_wants_call(const outcome *row);

/* A family's fresh input is the second, made from `seed`. A user's data is the first, and is fresh
 * once in a process, to a variant that was warmed up on its altered copy. */
static inline int fresh_input(const problem_case *test_case)
{
    return test_case->family ? 1 : 0;
}

/* Gives the fixture a fresh input for this row, or says that this round has none. */
bool fresh_prepare(running_row *row, uint64_t seed);

void fresh_call(running_row *row);

/* After the last round. */
void fresh_conclude(outcome *row, sampling limits);

/* The CPU's own speed during a sweep, from a fixed piece of work that is timed between the cases.
 *
 * A neighbour on the other half of a core slows every row without preempting any. Only this tells
 * that from a slower build.
 */
#pragma once

typedef struct {
    double sum_of_logarithms;
    int count;
} cpu_pace;

void pace_measure(cpu_pace *pace);

/* The geometric mean of the times so far; NaN if there are none. */
double pace_seconds(cpu_pace pace);

/* The CPU's own speed during a sweep, from a fixed piece of work that is timed between the cases.
 *
 * A neighbour on the other half of a core slows every row without preempting any. Only this tells
 * that from a slower build.
 */
#pragma once

#include <stddef.h>

typedef struct {
    double *seconds; /* for the owner to free */
    size_t count;
} cpu_pace;

void pace_measure(cpu_pace *pace);

/* The time that so many quarters of them do not exceed. It sorts them, and needs at least one. */
double pace_quartile(cpu_pace pace, size_t quarters);

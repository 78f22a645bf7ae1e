/* Running other programs, as many at a time as there are cores. */
#pragma once

#include "support/failure.h"

#include <stddef.h>

typedef struct {
    char *const *command; /* ends with NULL; the program is looked up in PATH */
    /* The rest is the result. */
    char *output; /* standard output and error, for the caller to free; NULL if it never ran */
    bool succeeded;
} child;

/* It fails if one cannot be started, or is stopped from outside. */
bool children_run(child *children, size_t count, failure *why);

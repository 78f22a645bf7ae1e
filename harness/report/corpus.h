/* Everything that a report has read. */
#pragma once

#include "report/grid.h"

typedef struct {
    const source *folders;
    size_t folder_count;
    const grid *layouts; /* one a problem */
    size_t problem_count;
} corpus;

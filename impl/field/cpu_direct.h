/* Direct elimination on the CPU, for matrices that are small in at least one dimension. */
#pragma once

#include "field/cpu.h"

/* `work` holds A, and from the next whole word on any other columns that are to undergo the same
 * row operations. Its first `rank` rows end up as the reduced form, in order. */
typedef struct {
    matrix work;
    int64_t columns; /* of A */
    bool rank_only;  /* if set, `work` ends up holding nothing of use */
    int64_t rank;
    int32_t *pivots;  /* for each of those rows, its pivot's column */
    int32_t *origins; /* if not NULL: for each row of `work`, the row of A that it began as */
} reduced_form;

void cpu_gauss_jordan(reduced_form *form, const algebra *with);

/* The digits of those entries of a matrix that are integers too long for a double to keep. */
#pragma once

#include "formats/scanner.h"

/* A double holds every integer of this many digits. */
enum { SHORT_INTEGER_DIGITS = 15 };

typedef struct {
    int64_t row, col; /* as for dense_matrix_get, which gives the sign */
    char *digits;     /* in decimal */
} long_integer;

typedef struct long_integers {
    long_integer *items;
    size_t count;
} long_integers;

/* Keeps a valid number if it is such an integer, written out in full. `list` may be NULL. */
void long_integers_offer(long_integers *list, int64_t row, int64_t col, token number);

void long_integers_free(long_integers *list);

/* Matrices whose rank theory knows. Each function puts the largest one that fits into the top left
 * of a zero matrix, which is over GF(2) for all but the last. */
#pragma once

#include "reference/matrix.h"

/* The first m monomials by degree, on 2^v points. Full rank; 176 × 1024 generates RM(3, 10). */
void fill_reed_muller(ref_matrix m);

/* The game on a square board, whose nullity is 2, 16, 32, 80 on sides of 5, 19, 39, 123. */
void fill_lights_out(ref_matrix m);

/* [A B] of the bivariate bicycle code with l = 2m, A = x³ + y + y² and B = y³ + x + x². At 72 × 144
 * its rank is 66. */
void fill_bicycle(ref_matrix m);

/* Points against lines of the projective plane over GF(2^s), s up to 8: rank 3^s + 1. */
void fill_projective_plane(ref_matrix m);

/* 1 / (i + j + 128) over GF(256), up to 128 square. Full rank. */
void fill_cauchy(ref_matrix m);

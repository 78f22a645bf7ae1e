/* Trusted products and reduced forms, and the certificate for products too large to repeat. */
#pragma once

#include "matrix.h"

/* c = a·b */
typedef void ref_multiplier(ref_matrix c, ref_matrix a, ref_matrix b);

/* Brings `m` to reduced row echelon form in place, and returns its rank. */
typedef int64_t ref_reducer(ref_matrix m);

/* FLINT's nmod_mat over GF(2), and its fq_nmod_mat over GF(256). */
ref_multiplier ref_flint_multiply;
ref_reducer ref_flint_reduce;
const char *ref_flint_version(void);

/* GF(256) through nmod_mat, with each entry expanded to an 8 × 8 block of bits. */
ref_multiplier ref_expansion_multiply;
ref_reducer ref_expansion_reduce;

/* Textbook Gauss-Jordan elimination on all cores, for what is too large for FLINT. */
ref_reducer ref_plain_reduce;

/* The claim that something equals a·b + c. If c.data is NULL, there is no c. */
typedef struct {
    ref_matrix a, b, c;
} ref_product;

/* A longer probe would outgrow the caches and, beside a matrix of few rows, the matrix too. */
enum { REF_PROBE_WORDS = 1 << 18 };

/* Freivalds' test. `probe` has a random word for each column, up to REF_PROBE_WORDS: 64 vectors
 * over GF(2), or 8 over GF(256). A wrong answer passes with chance at most 2⁻⁶⁴.
 *
 * ref_fingerprint gives the true product times the probe, to be released with free().
 * ref_freivalds counts the rows of `found` that disagree, and finds the first wrong entry.
 */
uint64_t *ref_fingerprint(ref_product truth, const uint64_t *probe);
ref_difference ref_freivalds(ref_product truth, const uint64_t *probe, const uint64_t *fingerprint,
                             ref_matrix found);

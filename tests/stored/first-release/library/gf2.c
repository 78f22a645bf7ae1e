/* Finds a generator matrix of the Hamming (7, 4) code from its parity checks.
 *
 * Usage: gf2 [METHOD]     such as cpu or cuda
 */
#include <assay/gf2.h>

#include <stdio.h>

enum { CHECKS = 3, LENGTH = 7, DIMENSION = 4 };

static assay_status find_generator(assay_context *context, uint64_t *codewords, uint64_t *syndromes)
{
    uint64_t checks[CHECKS] = {0x55, 0x66, 0x78}; /* a word a row, lowest bit first */
    const assay_gf2_matrix h = {checks, CHECKS, LENGTH, .stride = 1};
    const assay_gf2_matrix g = {codewords, DIMENSION, LENGTH, .stride = 1};
    const assay_gf2_matrix s = {syndromes, DIMENSION, CHECKS, .stride = 1};
    const assay_status status = assay_gf2_nullspace(context, g, NULL, h, 1);
    return status ? status : assay_gf2_mul(context, s, g, h, ASSAY_MUL_TRANSPOSE_B);
}

int main(int argc, char **argv)
{
    assay_context *context = assay_context_create();
    if (!context) {
        return ASSAY_OUT_OF_MEMORY;
    }
    uint64_t codewords[DIMENSION] = {0};
    uint64_t syndromes[DIMENSION] = {0};
    assay_status status = assay_context_set_method(context, argc > 1 ? argv[1] : NULL);
    status = status ? status : find_generator(context, codewords, syndromes);
    if (status) {
        fprintf(stderr, "%s\n", assay_context_message(context));
    }
    assay_context_destroy(context);
    if (status) {
        return (int)status;
    }

    int wrong = 0;
    for (int row = 0; row < DIMENSION; row++) {
        for (int bit = 0; bit < LENGTH; bit++) {
            putchar(codewords[row] >> bit & 1 ? '1' : '0');
        }
        putchar('\n');
        wrong |= codewords[row] == 0 || syndromes[row] != 0;
    }
    return wrong;
}

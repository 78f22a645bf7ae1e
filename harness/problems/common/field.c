#include "problems/common/field.h"

#include "reference/tiles.h"
#include "support/memory.h"
#include "support/random.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

ref_field field_of(const assay_case *test_case)
{
    const assay_value polynomial = assay_case_value(test_case, "poly");
    return polynomial.axis ? (ref_field){8, (unsigned)polynomial.integer} : REF_GF2;
}

/* Rows of bits are stored as whole words. */
static double row_bytes(const assay_array *array)
{
    const int64_t bytes =
        array->type == ASSAY_TYPE_BIT ? (array->cols + 63) / 64 * 8 : array->cols * array->bits / 8;
    return (double)bytes;
}

const char *field_describe(const assay_case *test_case, assay_layout *layout)
{
    /* However short it is, a row costs about as much as this many bytes of a long one. */
    const double least_row_bytes = 32;
    const ref_field field = field_of(test_case);
    const double byte_cost = field_entry_cost(field) * 8 / field.bits;
    layout->ceiling = field.bits == 1 ? "gf2" : "gf256";
    layout->effort = layout->work;
    layout->bytes = 0;
    for (const assay_array *x = layout->arrays; x < layout->arrays + ASSAY_MAX_ARRAYS; x++) {
        const double rows = (double)x->rows * (x->use == ASSAY_INPUT_OUTPUT ? 2 : 1);
        layout->bytes += rows * row_bytes(x);
        layout->effort += byte_cost * rows * fmax(row_bytes(x), least_row_bytes);
    }
    return ref_is_field(field) ? NULL : "the polynomial is reducible, so it makes no field";
}

assay_array field_array(const assay_case *test_case, const char *name, assay_use use, int64_t rows,
                        int64_t cols)
{
    const bool binary = field_of(test_case).bits == 1;
    const int64_t pad = axis_integer(test_case, "pad");
    assay_array array =
        matrix_array(name, use, binary ? ASSAY_TYPE_BIT : ASSAY_TYPE_U8, rows, cols);
    array.stride = binary ? 8 * ((cols + 63) / 64 + pad) : cols + pad;
    return array;
}

ref_matrix field_matrix(const assay_case *test_case, const assay_array *array)
{
    return (ref_matrix){field_of(test_case), array->data, array->rows, array->cols, array->stride};
}

assay_gf2_matrix gf2_view(const assay_array *array, int64_t rows)
{
    return (assay_gf2_matrix){array->data, array->use ? rows : 0, array->cols, array->stride / 8};
}

assay_gf256_matrix gf256_view(const assay_array *array, int64_t rows)
{
    return (assay_gf256_matrix){array->data, array->use ? rows : 0, array->cols, array->stride};
}

typedef struct {
    ref_matrix m;
    uint64_t key;
    int64_t repeats;
} random_fill;

static void fill_tile(ref_tile tile, void *shared)
{
    const random_fill fill = *(const random_fill *)shared;
    const ref_matrix part = ref_window(fill.m, tile);
    for (int64_t row = 0; row < tile.rows; row++) {
        const int64_t line = fill.repeats > 1 ? (tile.row + row) / fill.repeats : tile.row + row;
        random_bytes_from(ref_row(part, row), ref_row_bytes(part), fill.key, line,
                          tile.col * part.field.bits / 8);
    }
}

void field_fill_repeated(ref_matrix m, uint64_t key, int64_t repeats)
{
    ref_visit_tiles(ref_cut_in_order(m), fill_tile, &(random_fill){m, key, repeats});
}

void field_fill_random(ref_matrix m, uint64_t key)
{
    field_fill_repeated(m, key, 1);
}

unsigned field_random_nonzero(ref_field field, uint64_t key, int64_t index)
{
    return field.bits == 1 ? 1 : 1 + (unsigned)random_below(key, index, (1 << field.bits) - 1);
}

uint64_t *field_probe(int64_t cols, uint64_t key)
{
    enum { PROBE_STREAM = -1 }; /* no input is drawn from it */
    const int64_t words = ref_min(cols, REF_PROBE_WORDS);
    uint64_t *probe = allocate((size_t)words, sizeof *probe);
    random_bytes(probe, words * (int64_t)sizeof *probe, random_word(key, PROBE_STREAM), 0);
    return probe;
}

ref_difference field_certify(ref_product truth, ref_matrix found, uint64_t key)
{
    AUTO_FREE uint64_t *probe = field_probe(found.cols, key);
    AUTO_FREE uint64_t *fingerprint = ref_fingerprint(truth, probe);
    return ref_freivalds(truth, probe, fingerprint, found);
}

void field_verdict(assay_verdict *verdict, const char *check, const char *name,
                   ref_difference difference)
{
    snprintf(verdict->check, sizeof verdict->check, "%s", check);
    verdict->error = (double)difference.count;
    verdict->bound = 0;
    if (difference.count) {
        snprintf(verdict->note, sizeof verdict->note,
                 "%s[%" PRId64 "][%" PRId64 "]: expected %u, found %u", name, difference.row,
                 difference.col, difference.expected, difference.found);
    }
}

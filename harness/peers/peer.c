#include "peers/peer.h"

#include <limits.h>
#include <stdio.h>

assay_result peer_accept(assay_call *call)
{
    const char *reason = NULL;
    if (strstr(call->problem, "rref") && rref_op_of(call->of) > OP_RANK) {
        reason = "only rref and rank are compared with this library";
    }
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        const assay_array *array = &call->arrays[i];
        if (array->use == ASSAY_INPUT && (array->rows == 0 || array->cols == 0)) {
            reason = "the library aborts on an empty matrix";
        } else if (array->rows > INT_MAX || array->cols * array->bits > INT_MAX) {
            reason = "the library's sizes are 32-bit";
        }
    }
    if (reason) {
        snprintf(call->note, sizeof call->note, "%s", reason);
    }
    return reason ? ASSAY_DECLINED : ASSAY_DONE;
}

static void copy_bits(uint8_t *to, const uint8_t *from, rci_t count)
{
    const rci_t bytes = count / 8;
    memcpy(to, from, (size_t)bytes);
    if (count % 8) {
        to[bytes] ^= (uint8_t)((to[bytes] ^ from[bytes]) & ((1 << count % 8) - 1));
    }
}

static uint8_t *array_row(const assay_array *array, int64_t row)
{
    return (uint8_t *)array->data + row * array->stride;
}

static word *words_of(const mzd_t *m, rci_t row)
{
    return mzd_row((mzd_t *)m, row);
}

void peer_import(mzd_t *to, const assay_array *array, int64_t index)
{
    for (rci_t row = 0; row < to->nrows; row++) {
        copy_bits((uint8_t *)words_of(to, row), array_row(array, index * to->nrows + row),
                  to->ncols);
    }
}

void peer_export(const assay_array *array, int64_t index, const mzd_t *from)
{
    for (rci_t row = 0; row < from->nrows; row++) {
        copy_bits(array_row(array, index * from->nrows + row), (uint8_t *)words_of(from, row),
                  from->ncols);
    }
}

void peer_export_reduced(const assay_array *arrays, int64_t index, const mzd_t *reduced,
                         int64_t rank)
{
    ((int64_t *)arrays[RREF_COUNTS].data)[index] = rank;
    if (!arrays[RREF_RESULT].use) {
        return;
    }
    peer_export(&arrays[RREF_RESULT], index, reduced);
    int64_t *pivots = (int64_t *)arrays[RREF_PIVOTS].data + index * arrays[RREF_PIVOTS].cols;
    for (rci_t row = 0, bit = 0; row < arrays[RREF_PIVOTS].cols; row++) {
        while (row < rank && !mzd_read_bit(reduced, row, bit)) {
            bit++;
        }
        pivots[row] = row < rank ? bit / arrays[RREF_A].bits : -1;
    }
}

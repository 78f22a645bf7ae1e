/* A file of any of the kinds that problems take, as the input arrays of a case. */
#pragma once

#include "formats/dense_matrix.h"

typedef struct {
    const char *path;
    assay_file_kind kind;
    assay_type type;
} array_file;

/* How many arrays, one after another, a file holds. */
static inline int array_file_span(assay_file_kind kind)
{
    return kind == ASSAY_FILE_TRIDIAGONAL ? 2 : 1;
}

/* The shapes of its first array, for the caller to free. Only strings have more than one: a shape
 * for each length. `*polynomial` is as in dense_matrix. */
bool array_file_shapes(assay_shape **shapes, size_t *count, unsigned *polynomial, array_file file,
                       failure *why);

/* Fills in a matrix for each of its arrays, whose data the caller frees whether or not this
 * succeeds. Of strings, it takes those that are `cols` long. */
bool array_file_read(dense_matrix *out, array_file file, int64_t cols, failure *why);

/* That of the format which keeps every shape and every bit. */
const char *array_file_extension(assay_file_kind kind);

/* Saves arrays as array_file_read gives them back. */
bool array_file_write(array_file file, const assay_array *arrays, failure *why);

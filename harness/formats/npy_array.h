/* The items of an array in NumPy's .npy format, which is a file or a member of an .npz archive. */
#pragma once

#include "formats/dense_matrix.h"
#include "formats/npy_header.h"

typedef struct {
    npy_header header;
    const uint8_t *data; /* within the file */
    int64_t length;      /* in items */
} npy_array;

bool npy_array_open(npy_array *out, text_file *file, failure *why);

/* Where the item is stored that would come at `index` in C order. */
int64_t npy_array_offset(const npy_array *array, int64_t index);

double npy_array_get(const npy_array *array, int64_t offset);

/* Makes an item an entry of the matrix, unless it is none of that type. `exact` may be NULL. */
bool npy_array_store(const dense_matrix *to, struct long_integers *exact, int64_t row, int64_t col,
                     const npy_array *array, int64_t offset, failure *why);

/* The start of NumPy's .npy format: a magic string, a version, a length, and a Python dictionary.
 *
 *     {'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), }
 */
#pragma once

#include "formats/dense_matrix.h"
#include "formats/text_file.h"

#include <stdio.h>

typedef struct {
    char kind; /* 'b' for bool, 'i' or 'u' for integers, 'f' for floats */
    int item_bytes;
    bool big_endian, fortran_order;
    int dimensions;
    int64_t shape[MAX_DIMENSIONS];
} npy_header;

/* Leaves `file->unread` at the data, and makes sure that it is as long as the header says. */
bool npy_header_read(npy_header *out, text_file *file, failure *why);

/* Reads an array that is one string of ASCII, and cuts it to fit `size` bytes. */
bool npy_read_string(char *out, size_t size, text_file *file, failure *why);

void npy_header_write(FILE *stream, const npy_header *header);

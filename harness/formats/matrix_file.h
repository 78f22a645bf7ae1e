/* Matrices over GF(2) and GF(256), read from and written to the formats in docs/formats.md. */
#pragma once

#include "support/failure.h"

#include <stdint.h>

/* Row-major. Over GF(2) the lowest bit comes first. Whatever follows a row's last entry is zero. */
typedef struct {
    uint8_t *data; /* released with free() */
    int64_t rows, cols;
    int64_t stride; /* bytes, a multiple of 8 */
    int bits;       /* 1 or 8 an entry */
} dense_matrix;

/* A zero matrix. A size that memory cannot hold is EXIT_MACHINE_LACKS, and leaves `data` NULL. */
bool dense_matrix_create(dense_matrix *out, int64_t rows, int64_t cols, int bits, failure *why);

/* "-" is standard input. A fault in the file reads "FILE:LINE: cause", and leaves `data` NULL. */
bool matrix_file_read(dense_matrix *out, const char *path, int bits, failure *why);

/* The extension picks the format; NULL or "-" is standard output, as text. A file is replaced whole
 * or not at all. */
bool matrix_file_write(const char *path, const dense_matrix *matrix, failure *why);

/* Checks the extension, so that a long computation does not end in a refusal. */
bool matrix_file_can_write(const char *path, failure *why);

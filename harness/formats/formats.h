/* What each format offers to matrix_file.c and tridiagonal_file.c. Each serves every type of entry.
 *
 * A reader that fails gives the bare cause and leaves the file on the line at fault; its caller
 * adds the place and frees `out->data`. A writer that fails leaves the cause in errno.
 */
#pragma once

#include "formats/dense_matrix.h"
#include "formats/npz_archive.h"
#include "formats/text_file.h"

#include <stdio.h>

typedef bool matrix_reader(dense_matrix *out, text_file *file, assay_type type, failure *why);
typedef bool matrix_writer(FILE *stream, const dense_matrix *matrix);

matrix_reader alist_read, brackets_read, matrix_market_read, npy_read, npz_read;
matrix_reader plain_text_read, quasi_cyclic_read;
matrix_writer alist_write, matrix_market_write, npy_write;
matrix_writer plain_text_write, plain_text_write_csv, plain_text_write_tsv;

/* Reads doubles as plain_text_read does, but the second of two columns may lack its last entry.
 * That entry is then 0, and `*is_short` says so. */
bool plain_text_read_band(dense_matrix *out, bool *is_short, text_file *file, failure *why);

/* Reads the only array of an archive that holds no sparse matrix. `file` holds the archive. */
bool npz_read_dense(dense_matrix *out, const npz_archive *archive, const text_file *file,
                    assay_type type, failure *why);

/* The reader that the file's content asks for, or else its name. */
matrix_reader *matrix_reader_of(const text_file *file);

/* Whether the unread text opens as an alist does and no table could. */
bool alist_is_next(const text_file *file);

/* Whether the unread text opens a list of numbers in brackets, below any titles. */
bool brackets_are_next(const text_file *file);

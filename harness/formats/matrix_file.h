/* Matrices and batches of them, read from and written to the formats in docs/formats.md.
 *
 * To fill a case's array, read the file, make the case from its sizes, and dense_matrix_copy() into
 * dense_matrix_of() the array. To save one, write dense_matrix_of() it; .npy keeps every shape.
 */
#pragma once

#include "formats/dense_matrix.h"
#include "formats/long_integers.h"

/* "-" is standard input. `out->data` is released with free(), and whatever follows a row's last
 * entry is zero. A fault in the file reads "FILE:LINE: cause", and leaves `data` NULL. */
bool matrix_file_read(dense_matrix *out, const char *path, assay_type type, failure *why);

/* The same. Of doubles, `exact` also gets the integers that they may round; it is released whether
 * or not this succeeds. */
bool matrix_file_read_exact(dense_matrix *out, long_integers *exact, const char *path,
                            assay_type type, failure *why);

/* Refuses a file that has `named` a polynomial, as dense_matrix records it, other than the `asked`
 * one. `option` is how the user asks, such as "--poly ". */
bool matrix_file_check_polynomial(const char *path, unsigned named, const char *asked,
                                  const char *option, failure *why);

/* The extension picks the format; NULL or "-" is standard output, as text. A file is replaced whole
 * or not at all. */
bool matrix_file_write(const char *path, const dense_matrix *matrix, failure *why);

/* Checks the extension, so that a long computation does not end in a refusal. A result
 * `is_binary` if it is a matrix over GF(2). */
bool matrix_file_can_write(const char *path, bool is_binary, failure *why);

/* Whether the name asks for plain text or CSV. */
bool matrix_file_is_text(const char *path);

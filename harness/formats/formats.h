/* What each format offers to matrix_file.c.
 *
 * A reader that fails gives the bare cause and leaves the file on the line at fault; its caller
 * adds the place and frees `out->data`. A writer that fails leaves the cause in errno.
 */
#pragma once

#include "formats/matrix_file.h"
#include "formats/text_file.h"

#include <stdio.h>

typedef bool matrix_reader(dense_matrix *out, text_file *file, int bits, failure *why);
typedef bool matrix_writer(FILE *stream, const dense_matrix *matrix);

matrix_reader alist_read, matrix_market_read, plain_text_read;
matrix_writer matrix_market_write, plain_text_write, plain_text_write_csv;

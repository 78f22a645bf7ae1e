/* AFF3CT's .qc: a binary matrix of Z x Z blocks, each of them zero or a shifted identity.
 *
 *     columns of blocks, rows of blocks, Z
 *     a line of shifts for each row of blocks
 *     optionally, a line with 0 for each column of blocks that is punctured, and 1 for the rest
 *
 * A shift of -1 is a zero block. With a shift of s, the block's row k has its one in column
 * (k + s) mod Z.
 */
#include "formats/formats.h"
#include "formats/scanner.h"

#include <inttypes.h>

typedef struct {
    scanner in;
    int64_t rows, cols; /* of blocks */
    int64_t block_size;
    int64_t size_line;
} base_matrix;

static bool read_sizes(dense_matrix *out, base_matrix *base, assay_type type, failure *why)
{
    scanner *in = &base->in;
    scan_line(in);
    base->size_line = in->file->line_number;
    if (!scan_count(&base->cols, in, "number of columns of blocks", why) ||
        !scan_count(&base->rows, in, "number of rows of blocks", why) ||
        !scan_count(&base->block_size, in, "size of a block", why) || !scan_line_end(in, why)) {
        return false;
    }
    int64_t rows = 0;
    int64_t cols = 0;
    if (base->block_size == 0 || __builtin_mul_overflow(base->rows, base->block_size, &rows) ||
        __builtin_mul_overflow(base->cols, base->block_size, &cols)) {
        return refuse(why, "the blocks cannot have the size %" PRId64, base->block_size);
    }
    return dense_matrix_create(out, rows, cols, type, why);
}

static bool read_block(const dense_matrix *out, base_matrix *base, int64_t row, int64_t col,
                       failure *why)
{
    scanner ahead = base->in;
    if (token_is(scan_word(&ahead), "-1")) {
        base->in = ahead;
        return true;
    }
    int64_t shift = 0;
    if (!scan_count(&shift, &base->in, "shift", why)) {
        return false;
    }
    const int64_t size = base->block_size;
    for (int64_t k = 0; k < size; k++) {
        dense_matrix_put(out, row * size + k, col * size + (k + shift % size) % size, 1);
    }
    return true;
}

static bool read_shifts(const dense_matrix *out, base_matrix *base, int64_t row, failure *why)
{
    if (!scan_line(&base->in)) {
        return fail_count("rows", row, base->rows, base->size_line, why);
    }
    const int64_t count = scan_count_words(base->in);
    bool fine =
        count == base->cols ||
        refuse(why, "expected the %" PRId64 " shifts given on line %" PRId64 ", found %" PRId64,
               base->cols, base->size_line, count);
    for (int64_t col = 0; fine && col < base->cols; col++) {
        fine = read_block(out, base, row, col, why);
    }
    return fine;
}

/* Puncturing says which bits are sent, and leaves the matrix as it is. */
static bool skip_puncturing(base_matrix *base, failure *why)
{
    scanner *in = &base->in;
    if (!scan_line(in)) {
        return true;
    }
    const int64_t line = in->file->line_number;
    if (scan_count_words(*in) != base->cols || in->rest[strspn(in->rest, "01 \t")] ||
        scan_line(in)) {
        return fail_count("rows", INT64_MAX, base->rows, base->size_line, why);
    }
    text_file_notice(in->file, line, "leaving out this line as the pattern of puncturing");
    return true;
}

bool quasi_cyclic_read(dense_matrix *out, text_file *file, assay_type type, failure *why)
{
    base_matrix base = {.in = {file, ""}};
    bool fine = read_sizes(out, &base, type, why);
    for (int64_t row = 0; fine && row < base.rows; row++) {
        fine = read_shifts(out, &base, row, why);
    }
    return (fine && skip_puncturing(&base, why)) || fail_at(why, "as AFF3CT's quasi-cyclic format");
}

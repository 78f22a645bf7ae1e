/* STCollection's .dat: n, then n lines of index, diagonal and off-diagonal.
 *
 * The index and the last off-diagonal are ignored, but must be there: a short line may have been
 * cut in the middle of a number.
 */
#include "formats/real.h"
#include "formats/tridiagonal_formats.h"
#include "support/memory.h"

#include <inttypes.h>

enum { ROW_WORDS = 3 };

bool tridiagonal_is_stcollection(const text_file *file, bool named)
{
    const char *text = file->unread;
    return peek_line(&text).words == 1 && (named || peek_line(&text).words == ROW_WORDS);
}

/* A 3 x 3 square under its size has the same shape, and only the indices tell the two apart. */
static bool skip_index(scanner *in, int64_t row, int64_t n, failure *why)
{
    const token word = scan_word(in);
    double index = 0;
    return n != ROW_WORDS ||
           (real_parse(&index, word, ASSAY_TYPE_F64, false, why) &&
            (index == (double)row || index == (double)(row + 1))) ||
           refuse(
               why,
               "%.*s is not this row's index; if this is a whole 3 x 3 matrix, leave out the line "
               "with its size",
               TOKEN_SHOWN(word));
}

static void skip_spare(scanner *in)
{
    const token word = scan_word(in);
    double spare = 0;
    if (!real_parse(&spare, word, ASSAY_TYPE_F64, false, &(failure){0}) || spare != 0) {
        text_file_notice(in->file, in->file->line_number,
                         "leaving out the last off-diagonal, %.*s, which lies outside the matrix",
                         TOKEN_SHOWN(word));
    }
}

static bool read_row(tridiagonal_matrix *matrix, scanner *in, int64_t n, failure *why)
{
    const int64_t count = scan_count_words(*in);
    if (count != ROW_WORDS) {
        return refuse(why,
                      "expected an index, a diagonal and an off-diagonal, found %" PRId64 " %s",
                      count, count == 1 ? "entry" : "entries");
    }
    const int64_t row = matrix->n++;
    matrix->diagonal = grow(matrix->diagonal, (size_t)row, sizeof(double));
    matrix->off_diagonal = grow(matrix->off_diagonal, (size_t)row, sizeof(double));
    matrix->off_diagonal[row] = 0;
    if (!skip_index(in, row, n, why) ||
        !real_parse(&matrix->diagonal[row], scan_word(in), ASSAY_TYPE_F64, false, why)) {
        return false;
    }
    if (row < n - 1) {
        return real_parse(&matrix->off_diagonal[row], scan_word(in), ASSAY_TYPE_F64, false, why);
    }
    skip_spare(in);
    return true;
}

bool tridiagonal_stcollection_read(tridiagonal_matrix *out, text_file *file, failure *why)
{
    scanner in = {file, ""};
    int64_t n = 0;
    scan_line(&in);
    if (!scan_count(&n, &in, "number of rows", why)) {
        return false;
    }
    const int64_t size_line = file->line_number;
    while (out->n < n) {
        if (!scan_line(&in)) {
            return fail_count("rows", out->n, n, size_line, why);
        }
        if (!read_row(out, &in, n, why)) {
            return false;
        }
    }
    return !scan_line(&in) || fail_count("rows", INT64_MAX, n, size_line, why);
}

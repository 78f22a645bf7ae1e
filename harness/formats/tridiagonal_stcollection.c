/* STCollection's .dat: n, then n lines of index, diagonal and off-diagonal.
 *
 * The index and the last off-diagonal are ignored, but must be there: a short line may have been
 * cut in the middle of a number.
 */
#include "formats/real.h"
#include "formats/tridiagonal_formats.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ROW_WORDS = 3 };

static int64_t count_words(scanner line)
{
    int64_t count = 0;
    while (scan_word(&line).length) {
        count++;
    }
    return count;
}

/* The words on the next line that has any; 0 if there is none, or it is CSV or does not begin with
 * a digit. The text is left as it is, for whichever reader is chosen. */
static int64_t peek_words(const char **text)
{
    while (**text) {
        const size_t length = strcspn(*text, "\r\n");
        char *line = memcpy(allocate(length + 1, 1), *text, length);
        *text += length + strspn(*text + length, "\r\n");
        cut_comment(line);
        const int64_t count = count_words((scanner){.rest = line});
        const bool is_row = is_digit(*skip_blanks(line)) && !strpbrk(line, ",;");
        free(line);
        if (count > 0) {
            return is_row ? count : 0;
        }
    }
    return 0;
}

bool tridiagonal_is_stcollection(const text_file *file, bool named)
{
    const char *text = file->unread;
    return peek_words(&text) == 1 && (named || peek_words(&text) == ROW_WORDS);
}

static bool read_row(tridiagonal_matrix *matrix, scanner *in, bool is_last, failure *why)
{
    const int64_t count = count_words(*in);
    if (count != ROW_WORDS) {
        return fail(why, EXIT_BAD_INPUT,
                    "expected an index, a diagonal and an off-diagonal, found %" PRId64 " %s",
                    count, count == 1 ? "entry" : "entries");
    }
    const int64_t row = matrix->n;
    tridiagonal_add_row(matrix);
    scan_word(in);
    return real_parse(&matrix->diagonal[row], scan_word(in), false, why) &&
           (is_last || real_parse(&matrix->off_diagonal[row], scan_word(in), false, why));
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
            return fail(why, EXIT_BAD_INPUT,
                        "the file ends after %" PRId64 " of the %" PRId64
                        " rows given on line %" PRId64,
                        out->n, n, size_line);
        }
        if (!read_row(out, &in, out->n == n - 1, why)) {
            return false;
        }
    }
    return !scan_line(&in) ||
           fail(why, EXIT_BAD_INPUT, "more rows than the %" PRId64 " given on line %" PRId64, n,
                size_line);
}

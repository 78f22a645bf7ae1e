/* NIST's Matrix Market format: a banner, the sizes, then the entries.
 *
 * A coordinate file has one "row column [value]" a line, from 1. An array file lists values column
 * by column. With symmetry only one triangle is stored, and as -x = x in characteristic 2, a
 * skew-symmetric matrix is a symmetric one with no diagonal.
 */
#include "formats/dense_matrix.h"
#include "formats/entry.h"
#include "formats/formats.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { COORDINATE, ARRAY };
enum { PATTERN, INTEGER, REAL };
enum { GENERAL, SYMMETRIC, SKEW_SYMMETRIC };

/* A word of the banner. Its names are in the order of the constants above. */
typedef struct {
    const char *expected;
    const char *names[5];
} banner_word;

static const banner_word objects = {"matrix", {"matrix"}};
static const banner_word layouts = {"coordinate or array", {"coordinate", "array"}};
static const banner_word fields = {"pattern, integer or real",
                                   {"pattern", "integer", "real", "unsigned-integer"}};
static const banner_word symmetries = {"general, symmetric or skew-symmetric",
                                       {"general", "symmetric", "skew-symmetric"}};

typedef struct {
    scanner in;
    dense_matrix *matrix;
    int layout, field, symmetry;
    int64_t entries;
    int64_t size_line;
} market;

/* What follows "%%MatrixMarket" at the start of `line`, or NULL. */
static const char *after_banner(const char *line)
{
    static const char name[] = "MatrixMarket";
    const char *marks = skip_blanks(line);
    const char *word = marks + strspn(marks, "%");
    const bool found = word > marks && strncasecmp(word, name, sizeof name - 1) == 0;
    return found ? word + sizeof name - 1 : NULL;
}

bool matrix_market_has_banner(const text_file *file)
{
    for (const char *line = file->unread; *line; line += strspn(line, "\r\n")) {
        if (after_banner(line)) {
            return true;
        }
        line += strcspn(line, "\r\n");
    }
    return false;
}

static bool find_banner(market *file, failure *why)
{
    for (char *line; (line = text_file_next(file->in.file));) {
        const char *words = after_banner(line);
        if (words) {
            file->in.rest = words;
            return true;
        }
        cut_comment(line);
        if (*skip_blanks(line)) {
            break;
        }
    }
    return fail(why, EXIT_BAD_INPUT, "a Matrix Market file must begin with '%%%%MatrixMarket'");
}

static bool read_banner_word(int *out, market *file, const banner_word *choices, failure *why)
{
    const token word = scan_word(&file->in);
    for (*out = 0; choices->names[*out]; ++*out) {
        if (token_is(word, choices->names[*out])) {
            return true;
        }
    }
    return fail(why, EXIT_BAD_INPUT, "expected %s in the banner, found '%.*s'", choices->expected,
                TOKEN_SHOWN(word));
}

static bool read_banner(market *file, failure *why)
{
    int object = 0;
    if (!find_banner(file, why) || !read_banner_word(&object, file, &objects, why) ||
        !read_banner_word(&file->layout, file, &layouts, why) ||
        !read_banner_word(&file->field, file, &fields, why) ||
        !read_banner_word(&file->symmetry, file, &symmetries, why)) {
        return false;
    }
    return file->layout != ARRAY || file->field != PATTERN ||
           fail(why, EXIT_BAD_INPUT, "a pattern needs the coordinate layout, not array");
}

static bool read_sizes(market *file, int bits, failure *why)
{
    scanner *in = &file->in;
    int64_t rows = 0;
    int64_t cols = 0;
    if (!scan_line(in)) {
        return fail(why, EXIT_BAD_INPUT, "the file ends before the sizes");
    }
    file->size_line = in->file->line_number;
    if (!scan_count(&rows, in, "number of rows", why) ||
        !scan_count(&cols, in, "number of columns", why) ||
        (file->layout == COORDINATE && !scan_count(&file->entries, in, "number of entries", why)) ||
        !scan_line_end(in, why)) {
        return false;
    }
    if (file->symmetry != GENERAL && rows != cols) {
        return fail(why, EXIT_BAD_INPUT, "a %s matrix must be square, not %" PRId64 " x %" PRId64,
                    symmetries.names[file->symmetry], rows, cols);
    }
    return dense_matrix_create(file->matrix, rows, cols, bits, why);
}

static bool find_entry(market *file, int64_t done, failure *why)
{
    return scan_find_word(&file->in) ||
           fail(why, EXIT_BAD_INPUT,
                "the file ends after %" PRId64 " of the %" PRId64 " entries given on line %" PRId64,
                done, file->entries, file->size_line);
}

static bool check_file_end(market *file, failure *why)
{
    return !scan_find_word(&file->in) ||
           fail(why, EXIT_BAD_INPUT, "more entries than the %" PRId64 " given on line %" PRId64,
                file->entries, file->size_line);
}

static bool read_value(uint8_t *out, market *file, failure *why)
{
    if (file->field == PATTERN) {
        *out = 1;
        return true;
    }
    if (!scan_has_word(&file->in)) {
        return fail(why, EXIT_BAD_INPUT, "the value is missing");
    }
    return entry_parse(out, scan_word(&file->in), file->matrix->bits, false, why);
}

static void put_mirrored(dense_matrix *matrix, int symmetry, int64_t row, int64_t col,
                         uint8_t value)
{
    dense_matrix_put(matrix, row, col, value);
    if (symmetry != GENERAL) {
        dense_matrix_put(matrix, col, row, value);
    }
}

/* One value a line: several would suggest rows, and read as the transpose. */
static bool read_array(market *file, failure *why)
{
    dense_matrix *matrix = file->matrix;
    const int64_t skipped = file->symmetry == SKEW_SYMMETRIC;
    const int64_t side = matrix->rows - skipped;
    file->entries = file->symmetry == GENERAL ? matrix->rows * matrix->cols : side * (side + 1) / 2;
    for (int64_t col = 0, done = 0; done < file->entries; col++) {
        const int64_t first_row = file->symmetry == GENERAL ? 0 : col + skipped;
        for (int64_t row = first_row; row < matrix->rows; row++, done++) {
            uint8_t value = 0;
            if (!find_entry(file, done, why) || !read_value(&value, file, why) ||
                !scan_line_end(&file->in, why)) {
                return false;
            }
            put_mirrored(matrix, file->symmetry, row, col, value);
        }
    }
    return true;
}

/* Gives the index from 0. */
static bool read_index(int64_t *out, market *file, bool is_row, failure *why)
{
    const char *what = is_row ? "row index" : "column index";
    const int64_t limit = is_row ? file->matrix->rows : file->matrix->cols;
    if (!scan_count(out, &file->in, what, why)) {
        return false;
    }
    if (*out == 0) {
        return fail(why, EXIT_BAD_INPUT, "%s 0 is out of range: indices count from 1", what);
    }
    if (*out > limit) {
        return fail(why, EXIT_BAD_INPUT,
                    "%s %" PRId64 " is past the %" PRId64 " %s given on line %" PRId64, what, *out,
                    limit, is_row ? "rows" : "columns", file->size_line);
    }
    --*out;
    return true;
}

static bool read_coordinate(market *file, dense_matrix *seen, failure *why)
{
    int64_t row = 0;
    int64_t col = 0;
    uint8_t value = 0;
    if (!read_index(&row, file, true, why) || !read_index(&col, file, false, why) ||
        !read_value(&value, file, why) || !scan_line_end(&file->in, why)) {
        return false;
    }
    if (file->symmetry == SKEW_SYMMETRIC && row == col && value != 0) {
        return fail(why, EXIT_BAD_INPUT, "a skew-symmetric matrix has a zero diagonal");
    }
    if (dense_matrix_get(seen, row, col)) {
        return fail(why, EXIT_BAD_INPUT, "the entry (%" PRId64 ", %" PRId64 ") is repeated%s",
                    row + 1, col + 1,
                    file->symmetry == GENERAL ? "" : ", counting its mirror image");
    }
    put_mirrored(seen, file->symmetry, row, col, 1);
    put_mirrored(file->matrix, file->symmetry, row, col, value);
    return true;
}

static bool read_coordinates(market *file, failure *why)
{
    /* The matrix alone would not show that an explicit zero is repeated. */
    dense_matrix seen;
    bool fine = dense_matrix_create(&seen, file->matrix->rows, file->matrix->cols, 1, why);
    for (int64_t done = 0; fine && done < file->entries; done++) {
        fine = find_entry(file, done, why) && read_coordinate(file, &seen, why);
    }
    free(seen.data);
    return fine;
}

bool matrix_market_read(dense_matrix *out, text_file *file, int bits, failure *why)
{
    market state = {.in = {file, ""}, .matrix = out};
    return read_banner(&state, why) && read_sizes(&state, bits, why) &&
           (state.layout == ARRAY ? read_array(&state, why) : read_coordinates(&state, why)) &&
           check_file_end(&state, why);
}

static int64_t count_nonzeros(const dense_matrix *matrix)
{
    int64_t count = 0;
    for (int64_t row = 0; row < matrix->rows; row++) {
        for (int64_t col = 0; col < matrix->cols; col++) {
            count += dense_matrix_get(matrix, row, col) != 0;
        }
    }
    return count;
}

bool matrix_market_write(FILE *stream, const dense_matrix *matrix)
{
    fputs("%%MatrixMarket matrix coordinate integer general\n", stream);
    fprintf(stream, "%" PRId64 " %" PRId64 " %" PRId64 "\n", matrix->rows, matrix->cols,
            count_nonzeros(matrix));
    for (int64_t row = 0; row < matrix->rows && !ferror(stream); row++) {
        for (int64_t col = 0; col < matrix->cols; col++) {
            const int value = dense_matrix_get(matrix, row, col);
            if (value) {
                fprintf(stream, "%" PRId64 " %" PRId64 " %d\n", row + 1, col + 1, value);
            }
        }
    }
    return !ferror(stream);
}

/* MacKay's alist: a sparse binary matrix, listed once by columns and once by rows.
 *
 *     columns rows
 *     largest column weight, largest row weight
 *     the weight of each column, then of each row
 *     a line of row indices for each column, then a line of column indices for each row
 *
 * Indices count from 1, and zeros may pad a list. The column lists fill the matrix. The row lists
 * agree if they name only its ones, none twice, and as many in all.
 */
#include "formats/formats.h"
#include "formats/scanner.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The columns, or the rows. */
typedef struct {
    const char *name;
    const char *index_name;
    const char *weight_name;
    int64_t count;
    int64_t *weights;
    int64_t total_weight;
} side;

typedef struct {
    scanner in;
    dense_matrix *matrix;
    side cols, rows;
    int64_t size_line;
    int64_t *last_row; /* for each column, the last row (from 1) whose list named it */
} alist;

static bool read_count(int64_t *out, alist *file, const char *what, failure *why)
{
    if (!scan_find_word(&file->in)) {
        return refuse(why, "the file ends where the %s should be", what);
    }
    return scan_count(out, &file->in, what, why);
}

static bool read_sizes(alist *file, assay_type type, failure *why)
{
    if (!read_count(&file->cols.count, file, "number of columns", why) ||
        !read_count(&file->rows.count, file, "number of rows", why) ||
        !scan_line_end(&file->in, why)) {
        return false;
    }
    file->size_line = file->in.file->line_number;
    int64_t unused = 0;
    return dense_matrix_create(file->matrix, file->rows.count, file->cols.count, type, why) &&
           read_count(&unused, file, "largest column weight", why) &&
           read_count(&unused, file, "largest row weight", why) && scan_line_end(&file->in, why);
}

static bool read_weights(alist *file, side *own, const side *other, failure *why)
{
    for (int64_t i = 0; i < own->count; i++) {
        int64_t weight = 0;
        if (!read_count(&weight, file, own->weight_name, why)) {
            return false;
        }
        if (weight > other->count) {
            return refuse(why,
                          "%s %" PRId64 " has weight %" PRId64 ", but there are %" PRId64 " %ss",
                          own->name, i + 1, weight, other->count, other->name);
        }
        own->weights = grow(own->weights, (size_t)i, sizeof *own->weights);
        own->weights[i] = weight;
        own->total_weight += weight;
    }
    if (scan_has_word(&file->in)) {
        return refuse(why, "the weights do not match the %" PRId64 " %ss given on line %" PRId64,
                      own->count, own->name, file->size_line);
    }
    return true;
}

static bool check_totals(const alist *file, failure *why)
{
    return file->cols.total_weight == file->rows.total_weight ||
           refuse(why, "the column weights add up to %" PRId64 ", but the row weights to %" PRId64,
                  file->cols.total_weight, file->rows.total_weight);
}

/* An empty list is a blank line or a line of zeros, so both are passed over. */
static bool find_list(alist *file)
{
    while (scan_line(&file->in)) {
        if (file->in.rest[strspn(file->in.rest, "0 \t")]) {
            return true;
        }
    }
    return false;
}

static bool enter_one(alist *file, int64_t row, int64_t col, failure *why)
{
    if (dense_matrix_get(file->matrix, row - 1, col - 1) != 0) {
        return refuse(why, "column %" PRId64 " lists row %" PRId64 " twice", col, row);
    }
    dense_matrix_put(file->matrix, row - 1, col - 1, 1);
    return true;
}

static bool confirm_one(alist *file, int64_t row, int64_t col, failure *why)
{
    if (dense_matrix_get(file->matrix, row - 1, col - 1) == 0) {
        return refuse(why,
                      "row %" PRId64 " lists column %" PRId64 ", whose own list lacks that row",
                      row, col);
    }
    if (file->last_row[col - 1] == row) {
        return refuse(why, "row %" PRId64 " lists column %" PRId64 " twice", row, col);
    }
    file->last_row[col - 1] = row;
    return true;
}

/* Reads the current line as the list of column or row `number`, from 1. */
static bool read_list(alist *file, const side *own, int64_t number, failure *why)
{
    const bool is_column = own == &file->cols;
    const side *other = is_column ? &file->rows : &file->cols;
    int64_t found = 0;
    while (scan_has_word(&file->in)) {
        int64_t index = 0;
        if (!scan_count(&index, &file->in, other->index_name, why)) {
            return false;
        }
        if (index == 0) {
            continue;
        }
        if (index > other->count) {
            return refuse(why, "%s %" PRId64 " is past the %" PRId64 " %ss given on line %" PRId64,
                          other->index_name, index, other->count, other->name, file->size_line);
        }
        if (!(is_column ? enter_one(file, index, number, why)
                        : confirm_one(file, number, index, why))) {
            return false;
        }
        found++;
    }
    return found == own->weights[number - 1] ||
           refuse(why,
                  "%s %" PRId64 " has weight %" PRId64 ", but lists %" PRId64
                  " (indices count from 1)",
                  own->name, number, own->weights[number - 1], found);
}

static bool read_lists(alist *file, const side *own, failure *why)
{
    for (int64_t i = 0; i < own->count; i++) {
        if (own->weights[i] == 0) {
            continue;
        }
        if (!find_list(file)) {
            return refuse(why, "the file ends before the list of %s %" PRId64, own->name, i + 1);
        }
        if (!read_list(file, own, i + 1, why)) {
            return false;
        }
    }
    return true;
}

static bool read_parts(alist *file, assay_type type, failure *why)
{
    if (!read_sizes(file, type, why) || !read_weights(file, &file->cols, &file->rows, why) ||
        !read_weights(file, &file->rows, &file->cols, why) || !check_totals(file, why)) {
        return false;
    }
    file->last_row = allocate((size_t)file->cols.count, sizeof *file->last_row);
    return read_lists(file, &file->cols, why) && read_lists(file, &file->rows, why) &&
           (!find_list(file) || refuse(why, "extra text after the last row's list"));
}

/* Two pairs, and then as many weights as the first number says, which is more than a pair. */
bool alist_is_next(const text_file *file)
{
    enum { PAIR = 2 };
    const char *text = file->unread;
    const peeked sizes = peek_line(&text);
    return sizes.words == PAIR && sizes.first > PAIR && peek_line(&text).words == PAIR &&
           peek_line(&text).words == sizes.first;
}

bool alist_read(dense_matrix *out, text_file *file, assay_type type, failure *why)
{
    alist state = {
        .in = {file, ""},
        .matrix = out,
        .cols = {.name = "column", .index_name = "column index", .weight_name = "column weight"},
        .rows = {.name = "row", .index_name = "row index", .weight_name = "row weight"},
    };
    const bool complete = read_parts(&state, type, why);
    free(state.cols.weights);
    free(state.rows.weights);
    free(state.last_row);
    return complete;
}

#include "formats/npz_sparse.h"

#include <inttypes.h>
#include <math.h>

enum { INDPTR, INDICES };
enum { ROW, COL };
enum { OFFSETS };

typedef struct {
    const npz_sparse *matrix;
    sparse_sink *take;
    void *context;
} visitor;

typedef struct sparse_format {
    const char *name;
    const char *places[2];
    int data_dimensions;
    bool by_columns;
    bool (*visit)(const visitor *to, failure *why);
} sparse_format;

/* `index` is in C order. */
static bool visit_entry(const visitor *to, int64_t row, int64_t col, int64_t index, failure *why)
{
    const npy_array *data = &to->matrix->data;
    const sparse_entry entry = {row, col, npy_array_offset(data, index)};
    return npy_array_get(data, entry.offset) == 0 ||
           to->take(to->context, to->matrix, entry, why) ||
           fail_at(why, "at [%" PRId64 ", %" PRId64 "]", row, col);
}

static bool check_length(const npz_sparse *matrix, int which, int64_t length, failure *why)
{
    return matrix->places[which].length == length ||
           refuse(why, "'%s' has %" PRId64 " items, but the matrix needs %" PRId64,
                  matrix->format->places[which], matrix->places[which].length, length);
}

/* Item `i` of one of the arrays of places, which must lie from `least` to `most`. */
static bool read_place(int64_t *out, const npz_sparse *matrix, int which, int64_t i, int64_t least,
                       int64_t most, failure *why)
{
    const double value = npy_array_get(&matrix->places[which], i);
    const bool is_within = value >= (double)least && value <= (double)most;
    *out = is_within ? (int64_t)value : 0;
    return is_within || refuse(why, "%s[%" PRId64 "] is %.0f, outside %" PRId64 " to %" PRId64,
                               matrix->format->places[which], i, value, least, most);
}

static bool visit_coordinates(const visitor *to, failure *why)
{
    const npz_sparse *matrix = to->matrix;
    const int64_t count = matrix->data.length;
    bool fine = check_length(matrix, ROW, count, why) && check_length(matrix, COL, count, why);
    for (int64_t i = 0, row = 0, col = 0; fine && i < count; i++) {
        fine = read_place(&row, matrix, ROW, i, 0, matrix->rows - 1, why) &&
               read_place(&col, matrix, COL, i, 0, matrix->cols - 1, why) &&
               visit_entry(to, row, col, i, why);
    }
    return fine;
}

typedef struct {
    int64_t rows, cols;
} block_shape;

/* Block `k` of the data, at this place among the blocks. */
static bool visit_block(const visitor *to, block_shape block, int64_t row, int64_t col, int64_t k,
                        failure *why)
{
    const int64_t size = block.rows * block.cols;
    bool fine = true;
    for (int64_t i = 0; fine && i < size; i++) {
        fine = visit_entry(to, row * block.rows + i / block.cols, col * block.cols + i % block.cols,
                           k * size + i, why);
    }
    return fine;
}

/* Without blocks, each entry counts as one. */
static bool visit_compressed(const visitor *to, failure *why)
{
    const npz_sparse *matrix = to->matrix;
    const npy_header *data = &matrix->data.header;
    const block_shape block =
        data->dimensions > 1 ? (block_shape){data->shape[1], data->shape[2]} : (block_shape){1, 1};
    if (!block.rows || !block.cols || matrix->rows % block.rows || matrix->cols % block.cols) {
        return refuse(why, "blocks of %" PRId64 " x %" PRId64 " do not tile the matrix", block.rows,
                      block.cols);
    }
    const bool by_columns = matrix->format->by_columns;
    const int64_t majors = by_columns ? matrix->cols : matrix->rows / block.rows;
    const int64_t minors = by_columns ? matrix->rows : matrix->cols / block.cols;
    int64_t k = 0;
    bool fine = check_length(matrix, INDPTR, majors + 1, why) &&
                check_length(matrix, INDICES, data->shape[0], why) &&
                read_place(&k, matrix, INDPTR, 0, 0, 0, why);
    for (int64_t major = 0, end = 0; fine && major < majors; major++) {
        fine = read_place(&end, matrix, INDPTR, major + 1, k, data->shape[0], why);
        for (int64_t minor = 0; fine && k < end; k++) {
            fine = read_place(&minor, matrix, INDICES, k, 0, minors - 1, why) &&
                   visit_block(to, block, by_columns ? minor : major, by_columns ? major : minor, k,
                               why);
        }
    }
    return fine;
}

/* Whatever part of a diagonal falls outside the matrix is padding. */
static bool visit_diagonals(const visitor *to, failure *why)
{
    const npz_sparse *matrix = to->matrix;
    const int64_t width = matrix->data.header.shape[1];
    bool fine = check_length(matrix, OFFSETS, matrix->data.header.shape[0], why);
    for (int64_t i = 0; fine && i < matrix->data.length; i++) {
        const int64_t col = i % width;
        const double row = (double)col - npy_array_get(&matrix->places[OFFSETS], i / width);
        if (col < matrix->cols && row >= 0 && row < (double)matrix->rows) {
            fine = visit_entry(to, (int64_t)row, col, i, why);
        }
    }
    return fine;
}

static const sparse_format formats[] = {
    {"csr", {"indptr", "indices"}, .data_dimensions = 1, .visit = visit_compressed},
    {"csc",
     {"indptr", "indices"},
     .data_dimensions = 1,
     .by_columns = true,
     .visit = visit_compressed},
    {"bsr", {"indptr", "indices"}, .data_dimensions = 3, .visit = visit_compressed},
    {"coo", {"row", "col"}, .data_dimensions = 1, .visit = visit_coordinates},
    {"dia", {"offsets"}, .data_dimensions = 2, .visit = visit_diagonals},
};

bool npz_is_sparse(const npz_archive *archive)
{
    return archive->count > 1 && npz_archive_find(archive, "format");
}

static bool read_format(npz_sparse *out, const npz_archive *archive, failure *why)
{
    char name[sizeof "longest"];
    if (!npy_read_string(name, sizeof name, npz_archive_find(archive, "format"), why)) {
        return fail_at(why, "'format'");
    }
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (strcmp(name, formats[i].name) == 0) {
            out->format = &formats[i];
            return true;
        }
    }
    return refuse(why, "the sparse format is none of csr, csc, bsr, coo and dia");
}

static bool open_array(npy_array *out, const npz_archive *archive, const char *name, int dimensions,
                       failure *why)
{
    text_file *member = npz_archive_find(archive, name);
    if (!member) {
        return refuse(why, "the archive has no '%s'; save the matrix with scipy.sparse.save_npz",
                      name);
    }
    if (!npy_array_open(out, member, why)) {
        return fail_at(why, "'%s'", name);
    }
    return out->header.dimensions == dimensions ||
           refuse(why, "'%s' has %d dimensions, not %d", name, out->header.dimensions, dimensions);
}

static bool open_integers(npy_array *out, const npz_archive *archive, const char *name,
                          failure *why)
{
    return open_array(out, archive, name, 1, why) &&
           (strchr("iu", out->header.kind) || refuse(why, "'%s' does not hold integers", name));
}

static bool read_shape(npz_sparse *out, const npz_archive *archive, failure *why)
{
    /* Places pass through doubles. */
    static const double most = 0x1p53;
    npy_array shape = {0};
    if (!open_integers(&shape, archive, "shape", why)) {
        return false;
    }
    if (shape.length != 2) {
        return refuse(why, "a sparse matrix has 2 dimensions, not %" PRId64, shape.length);
    }
    const double rows = npy_array_get(&shape, 0);
    const double cols = npy_array_get(&shape, 1);
    if (fmin(rows, cols) < 0 || fmax(rows, cols) >= most) {
        return refuse(why, "no matrix is %.0f x %.0f", rows, cols);
    }
    out->rows = (int64_t)rows;
    out->cols = (int64_t)cols;
    return true;
}

bool npz_sparse_open(npz_sparse *out, const npz_archive *archive, const text_file *file,
                     failure *why)
{
    *out = (npz_sparse){0};
    bool fine = read_format(out, archive, why) && read_shape(out, archive, why) &&
                open_array(&out->data, archive, "data", out->format->data_dimensions, why);
    for (int i = 0; fine && i < 2 && out->format->places[i]; i++) {
        fine = open_integers(&out->places[i], archive, out->format->places[i], why);
    }
    for (size_t i = 0; fine && i < archive->count; i++) {
        /* This one only tells SciPy's two classes of matrix apart. */
        const text_file *member = &archive->members[i];
        if (member->unread == member->text && strcmp(member->path, "_is_array") != 0) {
            text_file_notice(file, NO_LINE, "leaving out the array '%s'", member->path);
        }
    }
    return fine;
}

bool npz_sparse_read(const npz_sparse *matrix, sparse_sink *take, void *context, failure *why)
{
    return matrix->format->visit(&(visitor){matrix, take, context}, why);
}

bool npz_sparse_fail_repeated(failure *why)
{
    return refuse(why, "the entry is stored twice, and is never summed; remove the repeat, or call "
                       "sum_duplicates() before saving");
}

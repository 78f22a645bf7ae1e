#include "formats/array_file.h"

#include "formats/hex_lines.h"
#include "formats/matrix_file.h"
#include "formats/tridiagonal_file.h"
#include "support/memory.h"

static bool find_lengths(assay_shape **shapes, size_t *count, const char *path, failure *why)
{
    hex_lines lines;
    if (!hex_lines_read(&lines, path, why)) {
        return false;
    }
    for (hex_group group = {0}; hex_lines_next_group(&lines, &group);) {
        *shapes = grow(*shapes, *count, sizeof **shapes);
        (*shapes)[(*count)++] = (assay_shape){true, 1, group.count, group.length};
    }
    hex_lines_free(&lines);
    return true;
}

bool array_file_shapes(assay_shape **shapes, size_t *count, unsigned *polynomial, array_file file,
                       failure *why)
{
    *shapes = NULL;
    *count = 0;
    *polynomial = 0;
    if (file.kind == ASSAY_FILE_STRINGS) {
        return find_lengths(shapes, count, file.path, why);
    }
    dense_matrix read[2] = {0};
    const bool fine = array_file_read(read, file, 0, why);
    *shapes = allocate(*count = 1, sizeof **shapes);
    **shapes = dense_matrix_shape(read);
    *polynomial = read->polynomial;
    dense_matrices_free(read, 2);
    return fine;
}

static bool read_strings(dense_matrix *out, const char *path, int64_t length, failure *why)
{
    hex_lines lines;
    if (!hex_lines_read(&lines, path, why)) {
        return false;
    }
    hex_group group = {0};
    for (bool more = true; more;) {
        more = hex_lines_next_group(&lines, &group) && group.length != length;
    }
    const bool fine = hex_lines_gather(out, &lines, group, why);
    hex_lines_free(&lines);
    return fine;
}

static bool read_tridiagonal(dense_matrix *out, array_file file, failure *why)
{
    tridiagonal_matrix read;
    const bool fine =
        tridiagonal_file_read(&read, file.path, why) &&
        (tridiagonal_round(out, &read, file.type, false, why) || fail_at(why, "%s", file.path));
    tridiagonal_matrix_free(&read);
    return fine;
}

bool array_file_read(dense_matrix *out, array_file file, int64_t cols, failure *why)
{
    switch (file.kind) {
    case ASSAY_FILE_STRINGS:
        return read_strings(out, file.path, cols, why);
    case ASSAY_FILE_TRIDIAGONAL:
        return read_tridiagonal(out, file, why);
    default:
        return matrix_file_read(out, file.path, file.type, why);
    }
}

const char *array_file_extension(assay_file_kind kind)
{
    return kind == ASSAY_FILE_STRINGS ? ".hex" : ".npy";
}

bool array_file_write(array_file file, const assay_array *arrays, failure *why)
{
    const dense_matrix matrix = dense_matrix_of(arrays);
    switch (file.kind) {
    case ASSAY_FILE_STRINGS:
        return hex_lines_write(file.path, &matrix, why);
    case ASSAY_FILE_TRIDIAGONAL:
        return tridiagonal_file_write(file.path, &arrays[0], &arrays[1], why);
    default:
        return matrix_file_write(file.path, &matrix, why);
    }
}

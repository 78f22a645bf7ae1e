/* Every matrix format, as every type of entry. Whatever is read must survive being written. */
#include "fuzz.h"

#include "formats/matrix_file.h"
#include "formats/tridiagonal_file.h"

#include <math.h>
#include <stdlib.h>

/* Larger matrices only take longer. */
enum { MOST_ENTRIES_WRITTEN = 256 };

static void check_round_trip(const dense_matrix *matrix, const char *path)
{
    dense_matrix copy;
    failure why;
    if (!matrix_file_write(path, matrix, &why) ||
        !matrix_file_read(&copy, path, matrix->type, &why) ||
        dense_matrix_height(&copy) != dense_matrix_height(matrix) || copy.cols != matrix->cols) {
        abort();
    }
    for (int64_t i = 0; i < dense_matrix_height(matrix) * matrix->cols; i++) {
        const double before = dense_matrix_get(matrix, i / matrix->cols, i % matrix->cols);
        const double after = dense_matrix_get(&copy, i / matrix->cols, i % matrix->cols);
        if (before != after && !(isnan(before) && isnan(after))) {
            abort();
        }
    }
    free(copy.data);
}

/* The length picks the names and the type, so that any sample file can be a seed as it is. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const inputs[] = {"in", "in.alist", "in.dat", "in.qc", "in.01", "in", "in"};
    static const char *const outputs[] = {"out.txt", "out.csv", "out.tsv", "out.mtx", "out.npy"};
    static const assay_type types[] = {ASSAY_TYPE_BIT, ASSAY_TYPE_U8, ASSAY_TYPE_F32,
                                       ASSAY_TYPE_F64};
    const char *path = fuzz_save(inputs[size % 7], data, size);
    failure why;
    dense_matrix matrix;
    long_integers exact = {0};
    if (matrix_file_read_exact(&matrix, &exact, path, types[size % 4], &why)) {
        const int64_t entries = dense_matrix_height(&matrix) * matrix.cols;
        if (entries > 0 && entries <= MOST_ENTRIES_WRITTEN) {
            check_round_trip(&matrix, outputs[size % 5]);
            if (matrix.type == ASSAY_TYPE_BIT) {
                check_round_trip(&matrix, "out.alist");
            }
        }
        free(matrix.data);
    }
    long_integers_free(&exact);
    tridiagonal_matrix band;
    if (tridiagonal_file_read(&band, path, &why)) {
        tridiagonal_matrix_free(&band);
    }
    return 0;
}

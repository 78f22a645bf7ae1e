/* NumPy's .npz as a real symmetric tridiagonal matrix. Of a sparse one, only the band is kept. */
#include "formats/formats.h"
#include "formats/npz_sparse.h"
#include "formats/tridiagonal_formats.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    tridiagonal_matrix *matrix; /* its off-diagonal takes the entries above the diagonal */
    double *below;
} filling;

static bool take_entry(void *context, const npz_sparse *sparse, sparse_entry entry, failure *why)
{
    const filling *fill = context;
    const double value = npy_array_get(&sparse->data, entry.offset);
    if (imaxabs(entry.row - entry.col) > 1) {
        return refuse(why, "the entry is %g, so the matrix is not tridiagonal", value);
    }
    double *place = entry.row > entry.col   ? &fill->below[entry.col]
                    : entry.row < entry.col ? &fill->matrix->off_diagonal[entry.row]
                                            : &fill->matrix->diagonal[entry.row];
    if (*place != 0) {
        return npz_sparse_fail_repeated(why);
    }
    *place = value;
    return true;
}

static bool check_symmetry(const filling *fill, failure *why)
{
    const double *above = fill->matrix->off_diagonal;
    for (int64_t i = 0; i < fill->matrix->n; i++) {
        if (!is_same_entry(fill->below[i], above[i])) {
            return refuse(why,
                          "at [%" PRId64 ", %" PRId64
                          "]: the matrix is not symmetric: the entry is "
                          "%.17g, but its mirror image is %.17g",
                          i + 1, i, fill->below[i], above[i]);
        }
    }
    return true;
}

static bool read_sparse(tridiagonal_matrix *out, const npz_archive *archive, text_file *file,
                        failure *why)
{
    enum { DIAGONALS = 3 };
    npz_sparse sparse;
    if (!npz_sparse_open(&sparse, archive, file, why) ||
        !tridiagonal_check_size(sparse.rows, sparse.cols, DIAGONALS * sizeof(double), why)) {
        return false;
    }
    out->n = sparse.rows;
    out->diagonal = allocate((size_t)out->n, sizeof(double));
    out->off_diagonal = allocate((size_t)out->n, sizeof(double));
    filling fill = {out, allocate((size_t)out->n, sizeof(double))};
    const bool complete =
        npz_sparse_read(&sparse, take_entry, &fill, why) && check_symmetry(&fill, why);
    free(fill.below);
    return complete;
}

static bool read_dense(tridiagonal_matrix *out, const npz_archive *archive, text_file *file,
                       failure *why)
{
    dense_matrix table = {0};
    const bool complete = npz_read_dense(&table, archive, file, ASSAY_TYPE_F64, why) &&
                          tridiagonal_from_dense(out, &table, false, file, why);
    free(table.data);
    return complete;
}

bool tridiagonal_npz_read(tridiagonal_matrix *out, text_file *file, failure *why)
{
    npz_archive archive;
    const bool complete =
        npz_archive_open(&archive, file, why) &&
        (npz_is_sparse(&archive) ? read_sparse : read_dense)(out, &archive, file, why);
    npz_archive_close(&archive);
    return complete;
}

/* NumPy's .npz as a dense matrix: SciPy's sparse one, or the only array of numpy.savez. */
#include "formats/formats.h"
#include "formats/npz_sparse.h"
#include "support/names.h"

typedef struct {
    dense_matrix *matrix;
    struct long_integers *exact;
} filling;

static bool take_entry(void *context, const npz_sparse *sparse, sparse_entry entry, failure *why)
{
    const filling *fill = context;
    if (dense_matrix_get(fill->matrix, entry.row, entry.col) != 0) {
        return npz_sparse_fail_repeated(why);
    }
    return npy_array_store(fill->matrix, fill->exact, entry.row, entry.col, &sparse->data,
                           entry.offset, why);
}

bool npz_read_dense(dense_matrix *out, const npz_archive *archive, const text_file *file,
                    assay_type type, failure *why)
{
    if (archive->count == 1) {
        archive->members->exact = file->exact;
        return npy_read(out, archive->members, type, why);
    }
    name_list names = {0};
    for (size_t i = 0; i < archive->count; i++) {
        name_list_add(&names, archive->members[i].path);
    }
    return refuse(why,
                  "the archive holds %zu arrays (%s); save one alone, with numpy.save or "
                  "scipy.sparse.save_npz",
                  archive->count, names.text);
}

static bool read_sparse(dense_matrix *out, const npz_archive *archive, const text_file *file,
                        assay_type type, failure *why)
{
    npz_sparse sparse;
    return npz_sparse_open(&sparse, archive, file, why) &&
           dense_matrix_create(out, sparse.rows, sparse.cols, type, why) &&
           npz_sparse_read(&sparse, take_entry, &(filling){out, file->exact}, why);
}

bool npz_read(dense_matrix *out, text_file *file, assay_type type, failure *why)
{
    npz_archive archive;
    const bool complete =
        npz_archive_open(&archive, file, why) &&
        (npz_is_sparse(&archive) ? read_sparse : npz_read_dense)(out, &archive, file, type, why);
    npz_archive_close(&archive);
    return complete;
}

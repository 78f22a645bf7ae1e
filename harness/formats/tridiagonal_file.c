#include "formats/tridiagonal_file.h"

#include "formats/extension.h"
#include "formats/formats.h"
#include "formats/matrix_file.h"
#include "formats/npz_sparse.h"
#include "formats/tridiagonal_formats.h"

#include <stdlib.h>

/* Files of plain columns are often named .dat too, so that name alone decides nothing. */
static bool read_any(tridiagonal_matrix *out, text_file *file, failure *why)
{
    matrix_reader *read = matrix_reader_of(file);
    if (read == matrix_market_read) {
        return tridiagonal_market_read(out, file, why);
    }
    const bool is_table = read == plain_text_read;
    if (is_table && tridiagonal_is_stcollection(file, has_format(file->path, ".dat"))) {
        return tridiagonal_stcollection_read(out, file, why);
    }
    npz_archive archive = {0};
    dense_matrix table = {0};
    bool is_short = false;
    bool complete = read != npz_read || npz_archive_open(&archive, file, why);
    if (complete && npz_is_sparse(&archive)) {
        complete = tridiagonal_npz_read(out, &archive, file, why);
    } else if (complete) {
        complete = (read == npz_read ? npz_read_dense(&table, &archive, file, ASSAY_TYPE_F64, why)
                    : is_table       ? plain_text_read_band(&table, &is_short, file, why)
                                     : read(&table, file, ASSAY_TYPE_F64, why)) &&
                   tridiagonal_from_dense(out, &table, is_short, file, why);
    }
    npz_archive_close(&archive);
    free(table.data);
    return complete;
}

bool tridiagonal_file_read(tridiagonal_matrix *out, const char *path, failure *why)
{
    *out = (tridiagonal_matrix){.batch = 1};
    text_file file;
    if (!text_file_open(&file, path, true, why)) {
        return false;
    }
    const bool complete = read_any(out, &file, why) || text_file_fail_at(&file, why);
    text_file_close(&file);
    if (!complete) {
        tridiagonal_matrix_free(out);
    }
    return complete;
}

bool tridiagonal_file_write(const char *path, const assay_array *diagonal,
                            const assay_array *off_diagonal, failure *why)
{
    dense_matrix table;
    const bool written = tridiagonal_to_dense(&table, dense_matrix_of(diagonal),
                                              dense_matrix_of(off_diagonal), why) &&
                         matrix_file_write(path, &table, why);
    free(table.data);
    return written;
}

/* A sparse matrix as scipy.sparse.save_npz stores it: the arrays `format`, `shape` and `data`, and
 * those that place the data.
 *
 *     csr, csc   indptr, indices   row or column i has the items from indptr[i] up to indptr[i + 1]
 *     bsr        indptr, indices   as csr, but each item is a block
 *     coo        row, col
 *     dia        offsets           data[k, j] is the entry (j - offsets[k], j)
 */
#pragma once

#include "formats/npy_array.h"
#include "formats/npz_archive.h"

typedef struct {
    const struct sparse_format *format;
    int64_t rows, cols;
    npy_array data;
    npy_array places[2]; /* as in the table above */
} npz_sparse;

typedef struct {
    int64_t row, col; /* from 0, and within the sizes */
    int64_t offset;   /* in `data` */
} sparse_entry;

/* Takes each stored entry that is not zero. */
typedef bool sparse_sink(void *context, const npz_sparse *matrix, sparse_entry entry, failure *why);

bool npz_is_sparse(const npz_archive *archive);

/* `file` holds the archive. The result points into that. */
bool npz_sparse_open(npz_sparse *out, const npz_archive *archive, const text_file *file,
                     failure *why);

/* Adds the entry's place to a sink's message. */
bool npz_sparse_read(const npz_sparse *matrix, sparse_sink *take, void *context, failure *why);

/* Refuses an entry whose place the sink has filled already. */
bool npz_sparse_fail_repeated(failure *why);

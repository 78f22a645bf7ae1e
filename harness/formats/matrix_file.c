#include "formats/matrix_file.h"

#include "formats/extension.h"
#include "formats/formats.h"
#include "formats/market_scanner.h"
#include "formats/output_file.h"
#include "support/numbers.h"

#include <stdlib.h>

typedef struct {
    const char *extension;
    matrix_reader *read;
    matrix_writer *write; /* NULL if refused as an output */
} format;

/* The first match wins, and the last line matches every name. */
static const format formats[] = {
    {".npy", npy_read, npy_write},
    {".mtx", matrix_market_read, matrix_market_write},
    {".alist", alist_read, alist_write},
    {".qc", quasi_cyclic_read, NULL},
    {".npz", plain_text_read, NULL},
    {".csv", plain_text_read, plain_text_write_csv},
    {".tsv", plain_text_read, plain_text_write_tsv},
    {"", plain_text_read, plain_text_write},
};

static const format *format_of(const char *path)
{
    const format *found = formats;
    while (!has_format(path ? path : "-", found->extension)) {
        found++;
    }
    return found;
}

matrix_reader *matrix_reader_of(const text_file *file)
{
    if (file->is_npy) {
        return npy_read;
    }
    if (file->is_zip) {
        return npz_read;
    }
    if (market_has_banner(file)) {
        return matrix_market_read;
    }
    matrix_reader *named = alist_is_next(file) ? alist_read : format_of(file->path)->read;
    return named == plain_text_read && brackets_are_next(file) ? brackets_read : named;
}

bool matrix_file_read(dense_matrix *out, const char *path, assay_type type, failure *why)
{
    return matrix_file_read_exact(out, NULL, path, type, why);
}

bool matrix_file_read_exact(dense_matrix *out, long_integers *exact, const char *path,
                            assay_type type, failure *why)
{
    *out = (dense_matrix){0};
    text_file file;
    if (!text_file_open(&file, path, true, why)) {
        return false;
    }
    file.exact = type == ASSAY_TYPE_F64 ? exact : NULL;
    const bool complete =
        matrix_reader_of(&file)(out, &file, type, why) || text_file_fail_at(&file, why);
    text_file_close(&file);
    if (!complete) {
        free(out->data);
        *out = (dense_matrix){0};
    }
    return complete;
}

bool matrix_file_check_polynomial(const char *path, unsigned named, const char *asked,
                                  const char *option, failure *why)
{
    int64_t polynomial = 0;
    return !named || (parse_integer(asked, &polynomial) && polynomial == named) ||
           refuse(why, "%s: its field has the polynomial 0x%X, not %.100s; use %s0x%X", path, named,
                  asked, option, named);
}

bool matrix_file_can_write(const char *path, bool is_binary, failure *why)
{
    const format *chosen = format_of(path);
    if (chosen->write == alist_write && !is_binary) {
        return refuse(
            why, "%s: an alist holds only a matrix over GF(2); use .txt, .csv, .mtx or .npy", path);
    }
    return chosen->write || refuse(why, "%s: cannot write %s files; use .txt, .csv, .mtx or .npy",
                                   path, chosen->extension);
}

bool matrix_file_is_text(const char *path)
{
    return format_of(path)->read == plain_text_read;
}

bool matrix_file_write(const char *path, const dense_matrix *matrix, failure *why)
{
    output_file file;
    return matrix_file_can_write(path, matrix->type == ASSAY_TYPE_BIT, why) &&
           output_file_open(&file, path, why) &&
           output_file_close(&file, format_of(path)->write(file.stream, matrix), why);
}

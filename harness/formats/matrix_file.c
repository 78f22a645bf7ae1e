#include "formats/matrix_file.h"

#include "formats/extension.h"
#include "formats/formats.h"
#include "formats/market_scanner.h"
#include "formats/output_file.h"

#include <stdlib.h>

typedef struct {
    const char *extension;
    matrix_reader *read;
    matrix_writer *write; /* NULL if refused as an output */
} format;

/* The first match wins, and the last line matches every name. */
static const format formats[] = {
    {.extension = ".mtx", .read = matrix_market_read, .write = matrix_market_write},
    {.extension = ".mtx.gz", .read = matrix_market_read},
    {.extension = ".alist", .read = alist_read},
    {.extension = ".alist.gz", .read = alist_read},
    {.extension = ".csv", .read = plain_text_read, .write = plain_text_write_csv},
    {.extension = ".gz", .read = plain_text_read},
    {.extension = ".npy", .read = plain_text_read},
    {.extension = "", .read = plain_text_read, .write = plain_text_write},
};

static const format *format_of(const char *path)
{
    const format *found = formats;
    while (!has_extension(path ? path : "-", found->extension)) {
        found++;
    }
    return found;
}

bool matrix_file_read(dense_matrix *out, const char *path, int bits, failure *why)
{
    *out = (dense_matrix){0};
    text_file file;
    if (!text_file_open(&file, path, why)) {
        return false;
    }
    matrix_reader *read = market_has_banner(&file) ? matrix_market_read : format_of(path)->read;
    const bool complete = read(out, &file, bits, why) || text_file_blame(&file, why);
    text_file_close(&file);
    if (!complete) {
        free(out->data);
        *out = (dense_matrix){0};
    }
    return complete;
}

bool matrix_file_can_write(const char *path, failure *why)
{
    const format *chosen = format_of(path);
    return chosen->write ||
           fail(why, EXIT_BAD_INPUT, "%s: cannot write %s files; use .txt, .csv or .mtx", path,
                chosen->extension);
}

bool matrix_file_write(const char *path, const dense_matrix *matrix, failure *why)
{
    output_file file;
    return matrix_file_can_write(path, why) && output_file_open(&file, path, why) &&
           output_file_close(&file, format_of(path)->write(file.stream, matrix), why);
}

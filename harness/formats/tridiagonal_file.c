#include "formats/tridiagonal_file.h"

#include "formats/extension.h"
#include "formats/market_scanner.h"
#include "formats/tridiagonal_formats.h"

#include <stdlib.h>

/* Files of plain columns are often named .dat too, so that name alone decides nothing. */
static tridiagonal_reader *reader_of(const text_file *file, const char *path)
{
    if (has_extension(path, ".mtx") || has_extension(path, ".mtx.gz") || market_has_banner(file)) {
        return tridiagonal_market_read;
    }
    const bool named = has_extension(path, ".dat") || has_extension(path, ".dat.gz");
    return tridiagonal_is_stcollection(file, named) ? tridiagonal_stcollection_read
                                                    : tridiagonal_columns_read;
}

bool tridiagonal_file_read(tridiagonal_matrix *out, const char *path, failure *why)
{
    *out = (tridiagonal_matrix){0};
    text_file file;
    if (!text_file_open(&file, path, why)) {
        return false;
    }
    const bool complete = reader_of(&file, path)(out, &file, why) || text_file_blame(&file, why);
    text_file_close(&file);
    if (!complete) {
        free(out->diagonal);
        free(out->off_diagonal);
        *out = (tridiagonal_matrix){0};
    }
    return complete;
}

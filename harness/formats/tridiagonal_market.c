/* Matrix Market files that hold a real symmetric tridiagonal matrix.
 *
 * Only the band is kept. Each of its entries remembers its line, which shows a repeat at once, and
 * places a difference between the two off-diagonals once both are complete.
 */
#include "formats/market_scanner.h"
#include "formats/real.h"
#include "formats/tridiagonal_formats.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    double value;
    int64_t line; /* 0 for an entry that the file leaves out */
} band_entry;

/* The entries (i, i), (i + 1, i) and (i, i + 1). With symmetry, `below` serves for both. */
typedef struct {
    band_entry diagonal, below, above;
} band_step;

static bool fail_entry(market_entry entry, const char *cause, failure *why)
{
    return refuse(why, "the entry (%" PRId64 ", %" PRId64 ") is %.*s, %s", entry.row + 1,
                  entry.col + 1, TOKEN_SHOWN(entry.value), cause);
}

static band_entry *place_of(band_step *band, const market *file, market_entry entry)
{
    if (entry.row < entry.col) {
        return file->symmetry == MARKET_GENERAL ? &band[entry.row].above : &band[entry.row].below;
    }
    return entry.row == entry.col ? &band[entry.col].diagonal : &band[entry.col].below;
}

static bool take_entry(void *context, const market *file, market_entry entry, failure *why)
{
    double value = 0;
    if (!real_parse(&value, entry.value, ASSAY_TYPE_F64, false, why)) {
        return false;
    }
    if (imaxabs(entry.row - entry.col) > 1) {
        return value == 0 || fail_entry(entry, "so the matrix is not tridiagonal", why);
    }
    if (file->symmetry == MARKET_SKEW_SYMMETRIC && value != 0) {
        return fail_entry(entry, "so a skew-symmetric matrix is not symmetric", why);
    }
    band_entry *place = place_of(context, file, entry);
    if (place->line) {
        return market_fail_repeated(file, entry, why);
    }
    *place = (band_entry){value, file->in.file->line_number};
    return true;
}

/* Blames whichever of the two entries comes later in the file. */
static bool check_mirror(text_file *file, const band_step *step, int64_t i, failure *why)
{
    if (is_same_entry(step->below.value, step->above.value)) {
        return true;
    }
    const bool is_below = step->below.line > step->above.line;
    const band_entry later = is_below ? step->below : step->above;
    const band_entry mirror = is_below ? step->above : step->below;
    const int64_t row = i + 1 + is_below;
    const int64_t col = i + 2 - is_below;
    char *found = mirror.line
                      ? format_text("%.17g on line %" PRId64, mirror.value, mirror.line)
                      : format_text("not given; for one triangle, put symmetric in the banner");
    file->line_number = later.line;
    refuse(why,
           "the matrix is not symmetric: the entry (%" PRId64 ", %" PRId64
           ") is %.17g, but (%" PRId64 ", %" PRId64 ") is %s",
           row, col, later.value, col, row, found);
    free(found);
    return false;
}

static bool fold_band(tridiagonal_matrix *out, const band_step *band, const market *file,
                      failure *why)
{
    out->n = file->rows;
    out->diagonal = allocate((size_t)out->n, sizeof *out->diagonal);
    out->off_diagonal = allocate((size_t)out->n, sizeof *out->off_diagonal);
    for (int64_t i = 0; i < out->n; i++) {
        if (file->symmetry == MARKET_GENERAL && !check_mirror(file->in.file, &band[i], i, why)) {
            return false;
        }
        out->diagonal[i] = band[i].diagonal.value;
        out->off_diagonal[i] = band[i].below.value;
    }
    return true;
}

bool tridiagonal_market_read(tridiagonal_matrix *out, text_file *file, failure *why)
{
    market in;
    if (!market_begin(&in, file, ASSAY_TYPE_F64, why) ||
        !tridiagonal_check_size(in.rows, in.cols, sizeof(band_step) + 2 * sizeof(double), why)) {
        return false;
    }
    band_step *band = allocate((size_t)in.rows, sizeof *band);
    const bool complete =
        market_read_entries(&in, take_entry, band, why) && fold_band(out, band, &in, why);
    free(band);
    return complete;
}

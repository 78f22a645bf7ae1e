/* A real symmetric tridiagonal matrix in Matrix Market or in SciPy's .npz.
 *
 * Only the band is kept. Each of its entries remembers its line, which shows a repeat at once, and
 * places a difference between the two off-diagonals once both are complete.
 */
#include "formats/market_scanner.h"
#include "formats/npz_sparse.h"
#include "formats/real.h"
#include "formats/tridiagonal_formats.h"
#include "support/memory.h"
#include "support/memory_limit.h"

#include <inttypes.h>

typedef struct {
    double value;
    int64_t line; /* 0 for an entry that the file leaves out; NO_LINE in an archive */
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

/* For the caller to free; NULL after a failure. */
static band_step *create_band(int64_t rows, int64_t cols, failure *why)
{
    const double bytes = (double)rows * (sizeof(band_step) + 2 * sizeof(double));
    if (rows != cols) {
        refuse(why, "the matrix must be square, not %" PRId64 " x %" PRId64, rows, cols);
    } else if (bytes > memory_total()) {
        fail(why, EXIT_MACHINE_LACKS,
             "a tridiagonal matrix of %" PRId64
             " rows needs %.3g GiB, more memory than is available",
             rows, bytes / 0x1p30);
    } else {
        return allocate((size_t)rows, sizeof(band_step));
    }
    return NULL;
}

static band_entry *place_of(band_step *band, int64_t row, int64_t col, bool general)
{
    if (row < col) {
        return general ? &band[row].above : &band[row].below;
    }
    return row == col ? &band[col].diagonal : &band[col].below;
}

static bool take_market_entry(void *context, const market *file, market_entry entry, failure *why)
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
    band_entry *place = place_of(context, entry.row, entry.col, file->symmetry == MARKET_GENERAL);
    if (place->line) {
        return market_fail_repeated(file, entry, why);
    }
    *place = (band_entry){value, file->in.file->line_number};
    return true;
}

static bool take_npz_entry(void *context, const npz_sparse *sparse, sparse_entry entry,
                           failure *why)
{
    const double value = npy_array_get(&sparse->data, entry.offset);
    if (imaxabs(entry.row - entry.col) > 1) {
        return refuse(why, "the entry is %g, so the matrix is not tridiagonal", value);
    }
    band_entry *place = place_of(context, entry.row, entry.col, true);
    const bool repeated = place->line;
    *place = (band_entry){value, NO_LINE};
    return !repeated || npz_sparse_fail_repeated(why);
}

/* Names whichever of the two entries comes later in the file. */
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
    AUTO_FREE char *found =
        file->is_zip  ? format_text("%.17g", mirror.value)
        : mirror.line ? format_text("%.17g on line %" PRId64, mirror.value, mirror.line)
                      : format_text("not given; for one triangle, put symmetric in the banner");
    file->line_number = file->is_zip ? NO_LINE : later.line;
    return refuse(why,
                  "the matrix is not symmetric: the entry (%" PRId64 ", %" PRId64
                  ") is %.17g, but (%" PRId64 ", %" PRId64 ") is %s",
                  row, col, later.value, col, row, found);
}

static bool fold_band(tridiagonal_matrix *out, const band_step *band, int64_t n, text_file *file,
                      bool general, failure *why)
{
    out->n = n;
    out->diagonal = allocate((size_t)out->n, sizeof *out->diagonal);
    out->off_diagonal = allocate((size_t)out->n, sizeof *out->off_diagonal);
    for (int64_t i = 0; i < out->n; i++) {
        if (general && !check_mirror(file, &band[i], i, why)) {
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
    AUTO_FREE band_step *band =
        market_begin(&in, file, ASSAY_TYPE_F64, why) ? create_band(in.rows, in.cols, why) : NULL;
    return band && market_read_entries(&in, take_market_entry, band, why) &&
           fold_band(out, band, in.rows, file, in.symmetry == MARKET_GENERAL, why);
}

bool tridiagonal_npz_read(tridiagonal_matrix *out, const npz_archive *archive, text_file *file,
                          failure *why)
{
    npz_sparse in;
    AUTO_FREE band_step *band =
        npz_sparse_open(&in, archive, file, why) ? create_band(in.rows, in.cols, why) : NULL;
    return band && npz_sparse_read(&in, take_npz_entry, band, why) &&
           fold_band(out, band, in.rows, file, true, why);
}

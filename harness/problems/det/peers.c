/* The inputs on which getrf may go wrong, since it factors a matrix as it stands. */
#include "problems/det/det.h"
#include "reference/real.h"

#include <float.h>
#include <math.h>

/* Pivoting among lines whose scales differ by this much can lose half of a float's digits. */
static const double SCALE_RATIO = 4096;

/* Rows, or columns with the steps exchanged. Beyond the square root of the type's range, a product
 * of two entries can leave it. */
static const char *examine_lines(const void *matrix, assay_type type, int64_t n, int64_t line_step,
                                 int64_t entry_step)
{
    double least = INFINITY;
    double most = 0;
    for (int64_t line = 0; line < n; line++) {
        double scale = 0;
        for (int64_t i = 0; i < n; i++) {
            const double entry =
                ref_real(matrix, assay_type_bits(type), line * line_step + i * entry_step);
            if (!isfinite(entry)) {
                return "getrf does not look for NaN or infinity";
            }
            scale = fmax(scale, fabs(entry));
        }
        least = scale > 0 ? fmin(least, scale) : least;
        most = fmax(most, scale);
    }
    const double limit = sqrt(type == ASSAY_TYPE_F32 ? FLT_MAX : DBL_MAX);
    return most > SCALE_RATIO * least || most > limit || least < 1 / limit
               ? "getrf does not scale its input"
               : NULL;
}

const char *det_beyond_peers(const assay_case *test_case, const assay_array *before,
                             const assay_array *after)
{
    (void)test_case, (void)after;
    const assay_array *a = &before[DET_MATRICES];
    const char *reason = NULL;
    for (int64_t i = 0; !reason && i < before[DET_VALUES].rows; i++) {
        const void *matrix = det_matrix(a, i);
        reason = examine_lines(matrix, a->type, a->cols, det_row_stride(a), 1);
        reason = reason ? reason : examine_lines(matrix, a->type, a->cols, 1, det_row_stride(a));
    }
    return reason;
}

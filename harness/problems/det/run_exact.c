/* Every digit of the determinants of a file's matrices.
 *
 * The exact arithmetic takes doubles, so an integer too long for one is split into digits of base
 * B = 10^15. A row r0 + B r1 + B^2 r2 is then spread over three rows of a larger matrix:
 *
 *     r0  -B   0       Adding B times the last row to the one above it, and then B times that one
 *     r1   1  -B       to the first, restores the row and leaves a unit triangle in the corner. So
 *     r2   0   1       the determinant is the same.
 */
#include "problems/det/run_exact.h"

#include "formats/matrix_file.h"
#include "formats/output_file.h"
#include "problems/problems.h"
#include "reference/det.h"
#include "support/memory.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static const double BASE = 1e15;
_Static_assert(SHORT_INTEGER_DIGITS == 15, "BASE is ten to this power");

static int64_t limb_count(const long_integer *integer)
{
    return ((int64_t)strlen(integer->digits) - 1) / SHORT_INTEGER_DIGITS + 1;
}

/* Its digit in base B, from the lowest. */
static double limb_of(const long_integer *integer, int64_t limb)
{
    const int64_t end = (int64_t)strlen(integer->digits) - limb * SHORT_INTEGER_DIGITS;
    double value = 0;
    for (int64_t i = end > SHORT_INTEGER_DIGITS ? end - SHORT_INTEGER_DIGITS : 0; i < end; i++) {
        value = 10 * value + (integer->digits[i] - '0');
    }
    return value;
}

/* Row i gains the rows from starts[i] up to starts[i + 1]. For the caller to free. */
static int64_t *place_new_rows(int64_t n, long_integers integers)
{
    int64_t *starts = allocate((size_t)n + 1, sizeof *starts);
    for (size_t k = 0; k < integers.count; k++) {
        int64_t *gained = &starts[integers.items[k].row % n + 1];
        const int64_t needed = limb_count(&integers.items[k]) - 1;
        *gained = needed > *gained ? needed : *gained;
    }
    starts[0] = n;
    for (int64_t i = 0; i < n; i++) {
        starts[i + 1] += starts[i];
    }
    return starts;
}

/* The larger matrix that stands for one of the batch and its long integers. */
static bool spread(dense_matrix *out, const dense_matrix *a, long_integers integers, failure *why)
{
    const int64_t n = a->cols;
    AUTO_FREE int64_t *starts = place_new_rows(n, integers);
    const bool fits = dense_matrix_create(out, starts[n], starts[n], a->type, why);
    for (int64_t i = 0; fits && i < n; i++) {
        memcpy(out->data + i * out->stride, a->data + i * a->stride, (size_t)a->stride);
        for (int64_t row = starts[i], above = i; row < starts[i + 1]; above = row++) {
            dense_matrix_put(out, above, row, -BASE);
            dense_matrix_put(out, row, row, 1);
        }
    }
    for (size_t k = 0; fits && k < integers.count; k++) {
        const long_integer *integer = &integers.items[k];
        const int64_t i = integer->row % n;
        for (int64_t limb = 0; limb < limb_count(integer); limb++) {
            dense_matrix_put(
                out, limb ? starts[i] + limb - 1 : i, integer->col,
                copysign(limb_of(integer, limb), dense_matrix_get(a, i, integer->col)));
        }
    }
    return fits;
}

/* All those digits would otherwise pass for the determinant of the numbers in the file. */
static bool may_be_rounded(const dense_matrix *a)
{
    const double limit = ldexp(1, a->type == ASSAY_TYPE_F32 ? FLT_MANT_DIG : DBL_MANT_DIG);
    for (int64_t i = 0; i < a->rows * a->cols; i++) {
        const double entry = dense_matrix_get(a, i / a->cols, i % a->cols);
        if (isfinite(entry) && (fabs(entry) >= limit || entry != floor(entry))) {
            return true;
        }
    }
    return false;
}

static int by_row(const void *a, const void *b)
{
    const int64_t gap = ((const long_integer *)a)->row - ((const long_integer *)b)->row;
    return (gap > 0) - (gap < 0);
}

/* Takes the integers above row `end` off a list that is sorted by row. */
static long_integers take_integers(long_integers *rest, int64_t end)
{
    long_integers taken = {.items = rest->items};
    for (; rest->count > 0 && rest->items->row < end; rest->count--, rest->items++) {
        taken.count++;
    }
    return taken;
}

static bool write_determinants(FILE *stream, const char *path, const dense_matrix *a,
                               long_integers integers, failure *why)
{
    if (integers.count > 0) {
        qsort(integers.items, integers.count, sizeof *integers.items, by_row);
    }
    const int bits = assay_type_bits(a->type);
    bool warns = false;
    for (int64_t i = 0; i < a->batch && !ferror(stream); i++) {
        const dense_matrix member = dense_matrix_part(a, i * a->rows, a->rows);
        dense_matrix exact;
        if (!spread(&exact, &member, take_integers(&integers, (i + 1) * a->rows), why)) {
            return false;
        }
        AUTO_FREE char *digits =
            ref_det_exact_text(exact.data, bits, exact.cols, exact.stride * 8 / bits);
        fprintf(stream, "%s\n", digits ? digits : "nan");
        warns |= may_be_rounded(&exact);
        free(exact.data);
    }
    if (warns) {
        fprintf(stderr, "assay: %s: %s may have been rounded to %s\n", path,
                a->type == ASSAY_TYPE_F32 ? "fractions, and entries of 2^24 or more,"
                                          : "entries that are not integers written out in full",
                type_name(a->type));
    }
    return true;
}

static bool give_digits(const run_request *asked, const dense_matrix *a, long_integers integers,
                        failure *why)
{
    problem_case test_case;
    output_file file;
    if (!run_resolve(&test_case, asked, (run_operands){&det_problem, a, 1}, "", why) ||
        !output_file_open(&file, asked->output, why)) {
        return false;
    }
    const bool computed = write_determinants(file.stream, asked->files[0], a, integers, why);
    return output_file_close(&file, computed && !ferror(file.stream),
                             computed ? why : &(failure){0});
}

static bool check_options(const run_request *asked, failure *why)
{
    if (run_option(asked, "log") || asked->variant || asked->check) {
        return refuse(why, "--exact goes with none of --log, --variant and --check");
    }
    return matrix_file_is_text(asked->output) ||
           refuse(why, "%s would be read as floating point; with --exact use .txt or .csv",
                  asked->output);
}

bool run_det_exact(const run_request *asked, failure *why)
{
    assay_type type = ASSAY_TYPE_NONE;
    dense_matrix a = {0};
    CLEANUP(long_integers_free) long_integers integers = {0};
    const bool fine = check_options(asked, why) && run_real_type(&type, asked, why) &&
                      matrix_file_read_exact(&a, &integers, asked->files[0], type, why) &&
                      give_digits(asked, &a, integers, why);
    free(a.data);
    return fine;
}

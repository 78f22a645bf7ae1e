/* Products of a user's matrices. A alone stands for A times its transpose. */
#include "problems/common/field.h"
#include "problems/field_mul/mul.h"
#include "support/random.h"

#include <inttypes.h>
#include <stdio.h>

static bool measure(const assay_case *test_case, const assay_shape *shapes, char *text)
{
    const assay_shape a = shapes[MUL_A];
    const assay_shape b = shapes[MUL_B];
    const assay_shape c = shapes[MUL_C];
    const bool transposed = mul_op_of(test_case) == OP_MUL_BT;
    const int64_t n = !b.given ? a.rows : transposed ? b.rows : b.cols;
    if (a.batch != 1 || (b.given && b.batch != 1) || (c.given && c.batch != 1)) {
        return refuse_files(text, "mul takes no batch");
    }
    if (b.given && transposed && a.cols != b.cols) {
        return refuse_files(text, "with B transposed they need the same number of columns");
    }
    if (b.given && !transposed && a.cols != b.rows) {
        snprintf(text, ASSAY_NOTE_SIZE, "a product needs B's rows to match A's columns%s",
                 a.cols == b.cols ? "; try --transpose-b, or in verify and sweep op=mul-bt" : "");
        return false;
    }
    if (c.given && (c.rows != a.rows || c.cols != n)) {
        return refuse_files(text, "C needs A's rows and B's columns");
    }
    snprintf(text, ASSAY_NOTE_SIZE, "m=%" PRId64 " k=%" PRId64 " n=%" PRId64, a.rows, a.cols, n);
    return true;
}

static void complete(const assay_case *test_case, const assay_shape *shapes,
                     const assay_array *arrays)
{
    if (!shapes[MUL_B].given) {
        const ref_matrix a = field_matrix(test_case, &arrays[MUL_A]);
        AUTO_MATRIX const ref_matrix b =
            mul_op_of(test_case) == OP_MUL_BT ? ref_clone(a) : ref_transposed(a);
        ref_copy(field_matrix(test_case, &arrays[MUL_B]), 0, b);
    }
    if (!shapes[MUL_C].given && mul_op_of(test_case) == OP_ADDMUL) {
        field_fill_random(field_matrix(test_case, &arrays[MUL_C]),
                          random_word(test_case->seed, MUL_C));
    }
}

/* The first term of the first entry's sum vanishes if it was there, and appears if it was not. */
static void alter(const assay_case *test_case, const assay_array *arrays)
{
    const ref_matrix a = field_matrix(test_case, &arrays[MUL_A]);
    const ref_matrix b = field_matrix(test_case, &arrays[MUL_B]);
    if (a.rows > 0 && a.cols > 0 && b.rows > 0 && b.cols > 0) {
        const bool absent = !ref_get(a, 0, 0) || !ref_get(b, 0, 0);
        ref_set(a, 0, 0, absent);
        ref_set(b, 0, 0, absent);
    }
}

const assay_files mul_files = {sizeof(assay_files), .measure = measure, .complete = complete,
                               .alter = alter};

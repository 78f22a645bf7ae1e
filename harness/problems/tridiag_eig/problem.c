#include "problems/common/axes.h"
#include "problems/problems.h"
#include "problems/tridiag_eig/eig.h"

#include <stdlib.h>

static const assay_axis axes[] = {
    SIZE_AXIS("n", "rows", "1024"),
    SIZE_AXIS("batch", "matrices", "1"),
    {sizeof(assay_axis), "type", "double or float", ASSAY_AXIS_CHOICE, .preset = "f64,f32"},
    SIZE_AXIS("first", "the index of the first eigenvalue wanted, from 0", "0"),
    SIZE_AXIS("count", "how many are wanted, as far as there are any", "n"),
    {sizeof(assay_axis), "tol", "an absolute tolerance; 0 for full accuracy", ASSAY_AXIS_REAL,
     .preset = "0"},
    {sizeof(assay_axis), "vectors", "eigenvectors too, or only their first components",
     ASSAY_AXIS_CHOICE, .preset = "none,all,first"},
    {sizeof(assay_axis), "select",
     "eigenvalues by index; those between low and high; or how many lie below each of `count` "
     "shifts from low to high",
     ASSAY_AXIS_CHOICE, .preset = "index,between,count"},
    {sizeof(assay_axis), "low", "the interval starts above this", ASSAY_AXIS_REAL, .preset = "0"},
    {sizeof(assay_axis), "high", "and ends with this", ASSAY_AXIS_REAL, .preset = "1"},
    {0},
};

/* A pass over the matrix counts the eigenvalues below one shift, with 4 flops a row. How many a
 * search needs depends on the spectrum, so the roofline takes round figures: the library makes 6
 * to 11 for an eigenvalue in doubles and 3 to 9 in floats, and a tolerance may leave only one. */
static double stated_flops(const assay_case *test_case, double rows)
{
    const bool is_rough = assay_case_value(test_case, "tol").real > 0;
    return 4 * rows * (is_rough ? 1 : axis_real_type(test_case) == ASSAY_TYPE_F64 ? 8 : 4);
}

/* A vector takes at least three passes of about 20 flops a row, on top of its value's. */
static void add_vectors(assay_layout *layout, int64_t kind)
{
    const assay_array *values = &layout->arrays[EIG_VALUES];
    const int64_t n = layout->arrays[EIG_DIAGONAL].cols;
    assay_array *vectors = &layout->arrays[EIG_VECTORS];
    *vectors =
        kind == VECTORS_ALL
            ? batch_array(values->rows,
                          matrix_array("vectors", ASSAY_OUTPUT, values->type, values->cols, n))
            : matrix_array("vectors", ASSAY_OUTPUT, values->type, values->rows, values->cols);
    layout->extension = "vectors";
    layout->ceiling_work += 3 * 20 * layout->effort;
    layout->effort *= 4;
    layout->bytes += (double)vectors->rows * (double)vectors->stride;
}

/* How many eigenvalues an interval holds depends on the input, so these cases have no rate. */
static void add_counts(assay_layout *layout, int64_t select)
{
    assay_array *arrays = layout->arrays;
    const int64_t batch = arrays[EIG_VALUES].rows;
    const int64_t count = arrays[EIG_VALUES].cols;
    if (select == EIG_BETWEEN) {
        arrays[EIG_COUNTS] = matrix_array("range", ASSAY_OUTPUT, ASSAY_TYPE_I64, batch, 2);
        layout->extension = arrays[EIG_VECTORS].use ? "vectors-between" : "between";
    } else {
        arrays[EIG_COUNTS] = matrix_array("counts", ASSAY_OUTPUT, ASSAY_TYPE_I64, batch, count);
        arrays[EIG_SHIFTS] = matrix_array("shifts", ASSAY_INPUT, ASSAY_TYPE_F64, 1, count);
        arrays[EIG_VALUES].use = ASSAY_UNUSED;
        layout->extension = "count";
    }
    layout->work = layout->ceiling_work = layout->bytes = 0;
    layout->ceiling = NULL;
}

static const char *objection_to(const assay_case *test_case)
{
    const int64_t select = axis_integer(test_case, "select");
    const double tolerance = assay_case_value(test_case, "tol").real;
    const bool has_vectors = axis_integer(test_case, "vectors") != VECTORS_NONE;
    if (axis_integer(test_case, "first") >
        (select == EIG_BY_INDEX ? axis_integer(test_case, "n") : 0)) {
        return select == EIG_BY_INDEX ? "the first index is past the last eigenvalue"
                                      : "only select=index takes a first index";
    }
    if (tolerance < 0) {
        return "the tolerance is negative";
    }
    if (tolerance > 0 && has_vectors) {
        return "vectors take no tolerance";
    }
    if (select == EIG_COUNT && (tolerance > 0 || has_vectors)) {
        return "select=count takes no tolerance, and gives no vectors";
    }
    return assay_case_value(test_case, "low").real > assay_case_value(test_case, "high").real
               ? "low is above high"
               : NULL;
}

static const char *describe(const assay_case *test_case, assay_layout *layout)
{
    const int64_t n = axis_integer(test_case, "n");
    const int64_t batch = axis_integer(test_case, "batch");
    const int64_t left = n - axis_integer(test_case, "first");
    const int64_t select = axis_integer(test_case, "select");
    const int64_t count = select == EIG_COUNT || axis_integer(test_case, "count") < left
                              ? axis_integer(test_case, "count")
                              : left;
    const assay_type type = axis_real_type(test_case);
    const char *objection = objection_to(test_case);
    if (objection) {
        return objection;
    }
    assay_array *arrays = layout->arrays;
    arrays[EIG_DIAGONAL] = matrix_array("d", ASSAY_INPUT, type, batch, n);
    arrays[EIG_OFF_DIAGONAL] = matrix_array("e", ASSAY_INPUT, type, batch, n ? n - 1 : 0);
    arrays[EIG_OFF_DIAGONAL].stride = arrays[EIG_DIAGONAL].stride;
    arrays[EIG_VALUES] = matrix_array("values", ASSAY_OUTPUT, type, batch, count);
    arrays[EIG_STATUSES] = list_array("status", ASSAY_TYPE_I32, batch);
    layout->work = (double)batch * (double)count;
    layout->effort = layout->work * (double)n;
    layout->ceiling = type == ASSAY_TYPE_F64 ? "fp64" : "fp32";
    layout->ceiling_work = stated_flops(test_case, layout->effort);
    layout->bytes = (double)batch * (double)(2 * n + count) * assay_type_bits(type) / 8;
    if (axis_integer(test_case, "vectors") != VECTORS_NONE) {
        add_vectors(layout, axis_integer(test_case, "vectors"));
    }
    if (select != EIG_BY_INDEX) {
        add_counts(layout, select);
    }
    return NULL;
}

#define FAMILIES                                                                                   \
    " family=random,toeplitz,clement,wilkinson,glued-wilkinson,graded,clustered,split,near-"       \
    "overflow,near-underflow"
#define BOTH " type=f64,f32"
#define VECTORS " vectors=all,first"

/* The edges are those of tiny matrices and rescaling (16 rows), chunks and warps (32), the CPU's
 * tasks (256), the baseline (512), and the eigenvalues that a warp takes (multiples of 528 on 132
 * multiprocessors, up to 16896). */
const assay_problem tridiag_eig_problem = {
    .size = sizeof(assay_problem),
    .name = "tridiag-eig",
    .summary = "eigenvalues and eigenvectors of symmetric tridiagonal matrices",
    .rate_unit = "eigenvalues/s",
    .error_unit = "ε·‖T‖₁",
    .headline_size = 2048,
    .axes = axes,
    .families = eig_families,
    .variants = eig_variants,
    .quick = "n=0,1,2,3,17,33,100" BOTH FAMILIES "\n"
             "n=15,16,31,32,257,512,513" BOTH "\n"
             "n=1,70 first=0,1,33 count=0,1,5,33 family=random,clustered\n"
             "n=5,32 batch=0,1,7,600 family=random,not-finite" BOTH "\n"
             "n=90 tol=1e-300,1e-20,1e-6,10 family=random,graded,split" BOTH "\n"
             "n=2200 family=random,glued-wilkinson\n"
             "n=20000 first=9000 count=20\n"
             "n=2,9,130" BOTH FAMILIES VECTORS "\n"
             "n=0,1,8 batch=0,37 family=random,not-finite" VECTORS "\n"
             "n=70 first=0,33 count=0,1,33 family=random,clustered" VECTORS "\n"
             "n=5000 first=2000 count=40 family=random,glued-wilkinson" VECTORS "\n"
             "n=4,6,8,12,16 batch=300" BOTH FAMILIES "\n"
             "n=300 batch=14 first=0,100 family=split,clustered,graded,not-finite" BOTH "\n"
             "n=0,1,9,130 batch=3 select=between,count low=-1" BOTH FAMILIES "\n"
             "n=9,130 batch=3 count=0,2,130 select=between vectors=none,all,first "
             "family=split,not-finite\n",
    .full = "n=300,1000,2112,2113,5000" BOTH FAMILIES "\n"
            "n=3000 tol=1e-300 family=graded,toeplitz,split" BOTH "\n"
            "n=33,100 batch=131,133,5000 family=wilkinson,not-finite\n"
            "n=16385" FAMILIES "\n"
            "n=16896,16897\n"
            "n=65537" BOTH "\n"
            "n=2000001 first=0,1000000,1999990 count=11\n"
            "n=3,32,33,1000,4097" BOTH FAMILIES VECTORS "\n"
            "n=32 batch=5000" FAMILIES VECTORS "\n"
            "n=16385 family=random,toeplitz,glued-wilkinson" VECTORS "\n"
            "n=2000001 first=1000000 count=3" VECTORS "\n"
            "n=5000 select=between,count low=-0.5 high=2" BOTH FAMILIES "\n"
            "n=5000 select=between family=random,split" VECTORS "\n",
    .describe = describe,
    .generate = eig_generate,
    .check = eig_check,
    .release = free,
    .files = &eig_files,
    .beyond_peers = eig_beyond_peers,
};

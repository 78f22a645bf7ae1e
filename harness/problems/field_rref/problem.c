#include "problems/common/field.h"
#include "problems/field_rref/rref.h"
#include "problems/problems.h"

#define AXES                                                                                       \
    SIZE_AXIS("n", "columns", "1024"), SIZE_AXIS("m", "rows", "n"),                                \
        {sizeof(assay_axis), "op", "what is wanted; rows is rref with a set of independent rows",  \
         ASSAY_AXIS_CHOICE, .preset = "rref,rank,solve,inverse,nullspace,rows"},                   \
        SIZE_AXIS("rhs", "right-hand sides, for solve", "1"), SIZE_AXIS("batch", "matrices", "1"), \
        PAD_AXIS

static const assay_axis gf2_axes[] = {AXES, {0}};
static const assay_axis gf256_axes[] = {AXES, POLY_AXIS, {0}};

double rref_work(const assay_case *test_case)
{
    const double m = (double)axis_integer(test_case, "m");
    const double n = (double)axis_integer(test_case, "n");
    const double r = m < n ? m : n;
    const double forward = m * n * r - (m + n) * r * r / 2 + r * r * r / 3;
    const double reduced = forward + r * r * (n - r) / 2;
    const double work[] = {[OP_RREF] = reduced,
                           [OP_RANK] = forward,
                           [OP_SOLVE] = forward + m * r * (double)axis_integer(test_case, "rhs"),
                           [OP_INVERSE] = n * n * n,
                           [OP_NULLSPACE] = reduced,
                           [OP_ROWS] = reduced};
    return work[rref_op_of(test_case)] * (double)axis_integer(test_case, "batch");
}

static const char *describe(const assay_case *test_case, assay_layout *layout)
{
    const int64_t m = axis_integer(test_case, "m");
    const int64_t n = axis_integer(test_case, "n");
    const int64_t rhs = axis_integer(test_case, "rhs");
    const int64_t batch = axis_integer(test_case, "batch");
    const rref_op op = rref_op_of(test_case);
    assay_array *arrays = layout->arrays;
    arrays[RREF_A] = batch_array(batch, field_array(test_case, "A", ASSAY_INPUT, m, n));
    if (op == OP_SOLVE) {
        arrays[RREF_B] = batch_array(batch, field_array(test_case, "B", ASSAY_INPUT, m, rhs));
    }
    if (op == OP_SOLVE || op == OP_INVERSE) {
        arrays[RREF_RESULT] = batch_array(
            batch, field_array(test_case, "X", ASSAY_OUTPUT, n, op == OP_SOLVE ? rhs : n));
        arrays[RREF_STATUSES] = list_array("status", ASSAY_TYPE_I32, batch);
    } else {
        arrays[RREF_COUNTS] =
            list_array(op == OP_NULLSPACE ? "nullity" : "rank", ASSAY_TYPE_I64, batch);
    }
    if (op == OP_NULLSPACE) {
        arrays[RREF_RESULT] = batch_array(batch, field_array(test_case, "N", ASSAY_OUTPUT, n, n));
    }
    if (op == OP_RREF || op == OP_ROWS) {
        arrays[RREF_RESULT] = batch_array(batch, field_array(test_case, "R", ASSAY_OUTPUT, m, n));
        arrays[RREF_PIVOTS] =
            matrix_array("pivots", ASSAY_OUTPUT, ASSAY_TYPE_I64, batch, m < n ? m : n);
    }
    if (op == OP_ROWS) {
        arrays[RREF_ROWS] =
            matrix_array("rows", ASSAY_OUTPUT, ASSAY_TYPE_I64, batch, m < n ? m : n);
    }
    layout->work = rref_work(test_case);
    if (op == OP_INVERSE && m != n) {
        return "only a square matrix has an inverse";
    }
    return field_describe(test_case, layout);
}

#define ANY_SHAPE " op=rref,rank,solve,nullspace,rows"
#define EVERY_OP ANY_SHAPE ",inverse"
#define DENSE "full-rank,corank-one,half-rank"
#define AWKWARD "sparse,last-rows,zero-columns,repeated-rows,tall,wide"
#define CLOSED_FORMS "reed-muller,lights-out,bicycle,projective-plane"

#define EITHER_FIELD                                                                               \
    .size = sizeof(assay_problem), .rate_unit = "madd/s", .describe = describe,                    \
    .generate = rref_generate, .check = rref_check, .release = rref_release, .files = &rref_files

/* The edges are those of words, strips (256 columns over GF(2), 64 over GF(256)), windows (320 and
 * 80 rows), panels (from 8 strips), and what fits on chip. Then come the boundaries of the CPU's
 * direct elimination, and on the GPU those between a block, teams of each size and the blocked
 * algorithm. Look-ahead needs the sizes of the full level. */
const assay_problem gf2_rref_problem = {
    .name = "gf2-rref",
    .summary = "elimination over GF(2)",
    .axes = gf2_axes,
    .families = gf2_rref_families,
    .variants = gf2_rref_variants,
    .quick = "n=0,1,3 m=0,1,3 rhs=2" ANY_SHAPE "\n"
             "n=0,1,63,64,65,129,257 pad=1" EVERY_OP "\n"
             "n=33 batch=0,9 rhs=70 family=random," DENSE EVERY_OP "\n"
             "n=600 family=random," DENSE ",no-solution rhs=65" EVERY_OP "\n"
             "n=255,256,257 m=1025 op=rows\n"
             "n=100,700 family=" AWKWARD "," CLOSED_FORMS " op=rows\n"
             "n=2049,4200 family=random,half-rank,sparse op=rref,solve,nullspace\n"
             "n=2300 op=inverse\n"
             "n=1024,1025 m=1024,1025 family=random,sparse op=rref,solve\n"
             "n=287,288,40000 m=40 family=random,sparse,zero-columns op=rref,rank,solve,rows\n"
             "n=40 m=287,288,5000 family=random,half-rank,last-rows,no-solution" ANY_SHAPE "\n"
             "n=160,161 batch=264,265\n"
             "n=600 m=300 batch=3,70 family=random,sparse" ANY_SHAPE "\n"
             "n=7168,7169\n",
    .full = "n=256,511,512,513,1024,1025 m=255,319,320,321,1024,1025 family=random," DENSE "\n"
            "n=2047,2048,5000 family=random," DENSE ",no-solution rhs=300 pad=1" EVERY_OP "\n"
            "n=5000 family=" AWKWARD "," CLOSED_FORMS ANY_SHAPE "\n"
            "n=70000 m=3,300 family=random,sparse\nn=3,300 m=70000 family=random,last-rows\n"
            "n=128 batch=5000 family=random,full-rank" EVERY_OP "\n"
            "n=700 batch=20" EVERY_OP "\n"
            "n=4096,4097 m=16600 family=full-rank op=rank,solve\n"
            "n=2232 m=252 batch=600 family=random,sparse" ANY_SHAPE "\n"
            "n=7500 family=random,sparse,no-solution rhs=70" EVERY_OP "\n"
            "n=14080,14337 batch=2\n"
            "n=15129 family=lights-out op=nullspace\n"
            "n=16384 family=random," DENSE "," AWKWARD "\n"
            "n=20000 rhs=100 op=solve,inverse,nullspace\n"
            "n=65537 op=rank,rref\n",
    EITHER_FIELD,
};

const assay_problem gf256_rref_problem = {
    .name = "gf256-rref",
    .summary = "elimination over GF(256)",
    .headline_size = 16384,
    .axes = gf256_axes,
    .families = gf256_rref_families,
    .variants = gf256_rref_variants,
    .quick = "n=0,1,3 m=0,1,3 rhs=2" ANY_SHAPE "\n"
             "n=0,1,7,8,9,17,65 pad=1" EVERY_OP "\n"
             "n=13 batch=0,9 rhs=19 family=random," DENSE " poly=0x11B" EVERY_OP "\n"
             "n=330 family=random," DENSE ",no-solution rhs=9" EVERY_OP "\n"
             "n=63,64,65 m=1025 op=rows poly=0x11B\n"
             "n=40,340 family=" AWKWARD "," CLOSED_FORMS ",cauchy op=rows\n"
             "n=513,1100 family=random,half-rank,sparse op=rref,solve,nullspace pad=3\n"
             "n=600 op=inverse\n"
             "n=256,257 m=256,257 family=random,sparse op=rref,solve\n"
             "n=287,288,5000 m=40 family=random,sparse,zero-columns op=rref,rank,solve,rows\n"
             "n=40 m=287,288,5000 family=random,half-rank,last-rows,no-solution" ANY_SHAPE "\n"
             "n=32,33 batch=264,265\n"
             "n=200 m=100 batch=3,70 family=random,sparse" ANY_SHAPE "\n"
             "n=1984,2049\n",
    .full = "n=64,128,129,700 m=79,80,81,128,600 family=random," DENSE " poly=0x1F9\n"
            "n=511,512,1500 family=random," DENSE ",no-solution rhs=70 pad=1" EVERY_OP "\n"
            "n=1300 family=" AWKWARD "," CLOSED_FORMS ",cauchy" ANY_SHAPE "\n"
            "n=20000 m=3,100 family=random,sparse\nn=3,100 m=70000 family=random,last-rows\n"
            "n=64,128 batch=600 family=random,full-rank" EVERY_OP "\n"
            "n=230 batch=20" EVERY_OP "\n"
            "n=1024,1025 m=4300 family=full-rank op=rank,solve\n"
            "n=250 batch=300 family=random,sparse" EVERY_OP "\n"
            "n=2200 family=random,sparse,no-solution rhs=70" EVERY_OP "\n"
            "n=3968,4096 batch=2\n"
            "n=8200 family=random,half-rank,sparse,last-rows poly=0x11B\n"
            "n=6000 rhs=100 op=solve,inverse,nullspace\n"
            "n=16385\n",
    EITHER_FIELD,
};

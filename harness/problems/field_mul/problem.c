#include "problems/common/field.h"
#include "problems/field_mul/mul.h"
#include "problems/problems.h"

#define AXES                                                                                       \
    SIZE_AXIS("n", "columns of C", "1024"), SIZE_AXIS("m", "rows of C", "n"),                      \
        SIZE_AXIS("k", "the inner dimension", "n"),                                                \
        {sizeof(assay_axis), "op", "C = A B, C += A B, or C = A B with B given transposed",        \
         ASSAY_AXIS_CHOICE, .preset = "mul,addmul,mul-bt"},                                        \
        PAD_AXIS

static const assay_axis gf2_axes[] = {AXES, {0}};
static const assay_axis gf256_axes[] = {AXES, POLY_AXIS, {0}};

static const char *describe(const assay_case *test_case, assay_layout *layout)
{
    const int64_t m = axis_integer(test_case, "m");
    const int64_t k = axis_integer(test_case, "k");
    const int64_t n = axis_integer(test_case, "n");
    const mul_op op = mul_op_of(test_case);
    layout->arrays[MUL_A] = field_array(test_case, "A", ASSAY_INPUT, m, k);
    layout->arrays[MUL_B] = op == OP_MUL_BT ? field_array(test_case, "B", ASSAY_INPUT, n, k)
                                            : field_array(test_case, "B", ASSAY_INPUT, k, n);
    layout->arrays[MUL_C] =
        field_array(test_case, "C", op == OP_ADDMUL ? ASSAY_INPUT_OUTPUT : ASSAY_OUTPUT, m, n);
    layout->work = (double)m * (double)k * (double)n;
    return field_describe(test_case, layout);
}

#define EVERY_OP " op=mul,addmul,mul-bt"

#define EITHER_FIELD                                                                               \
    .size = sizeof(assay_problem), .rate_unit = "madd/s", .describe = describe,                    \
    .generate = mul_generate, .check = mul_check, .release = mul_release, .files = &mul_files

/* The edges are those of words (64 bits), tiles (128 × 256, in pairs), steps and stages of k (256
 * and 1024), the CPU's panels (2048), groups of tiles (2048 rows) and Strassen's thresholds. Then
 * come the boundaries between the kernels for thin shapes, the CPU's first: combining rows, the
 * shares and steps of a fused product, blocks that share k, and parts that keep within the
 * workspace. */
const assay_problem gf2_mul_problem = {
    .name = "gf2-mul",
    .summary = "matrix product over GF(2)",
    .axes = gf2_axes,
    .families = mul_families,
    .variants = gf2_mul_variants,
    .quick = "n=0,1,3 m=0,1,3 k=0,1,3" EVERY_OP "\n"
             "n=31,33,63,64,65,127,128,129,255,256,257 pad=0,1" EVERY_OP "\n"
             "n=300 m=130 k=511,513,1023,1024,1025,2049" EVERY_OP "\n"
             "n=2049 m=33,2049 k=70\n"
             "n=321 family=sparse,ones" EVERY_OP "\n"
             "n=1500 pad=3\n"
             "n=700,33000 m=1,4,40 k=3,65,600" EVERY_OP "\n"
             "n=1,8,9,40 m=3,70 k=513,70000" EVERY_OP "\n"
             "n=1030 m=1025,3000 k=130 op=mul,addmul\n"
             "n=32767,32768 m=9 k=64,65 op=mul,addmul\n"
             "n=33001 m=163,164 k=24,25\n"
             "n=32,33,64,65,128,129 m=128,129 k=256,257,1025\n"
             "n=500 m=600 k=100001 op=mul,addmul\n",
    .full = "n=1,64,257,513 m=1,127,257,385 k=1,65,769 pad=0,1" EVERY_OP "\n"
            "n=70000 m=3 k=200\nn=200 m=70000 k=3\nn=3 m=200 k=70000 family=random,ones\n"
            "n=4500 m=4400 k=300,5000" EVERY_OP "\n"
            "n=2047,2048,4095,4096,4097,8191,8192,8193\n"
            "n=8500 m=8300 k=8900 pad=1" EVERY_OP "\n"
            "n=1048600 m=4 k=70" EVERY_OP "\n"
            "n=16384,32767,32768\n"
            "n=33001 m=35000 k=37003" EVERY_OP "\n"
            "n=2,64,131 m=3000001 k=7,64,300" EVERY_OP "\n"
            "n=3,64,700 m=3,64,700 k=2000003" EVERY_OP "\n"
            "n=1000001 m=700 k=2047,2048 pad=0,1\n"
            "n=65537\n",
    EITHER_FIELD,
};

const assay_problem gf256_mul_problem = {
    .name = "gf256-mul",
    .summary = "matrix product over GF(256)",
    .headline_size = 16384,
    .axes = gf256_axes,
    .families = mul_families,
    .variants = gf256_mul_variants,
    .quick = "n=0,1,3 m=0,1,3 k=0,1,3" EVERY_OP "\n"
             "n=7,8,9,31,32,33,63,64,65 pad=0,1" EVERY_OP "\n"
             "n=70 m=13 k=127,128,129,255,256,257 poly=0x11B" EVERY_OP "\n"
             "n=257,2049 m=5 k=9\n"
             "n=41 family=sparse,ones poly=0x11D,0x1F9" EVERY_OP "\n"
             "n=1301 m=1100 k=1030 pad=3" EVERY_OP "\n"
             "n=33,300,4097 m=1,2,3,4,5,6,7,9 k=10,33 op=mul,addmul\n"
             "n=1,9 m=3,70 k=257,9000" EVERY_OP "\n"
             "n=4095,4096 m=13,14 k=6,7 op=mul,addmul\n"
             "n=4,5,8,9,16,17 m=128,129 k=32,33,129\n"
             "n=333 m=4,5,8,9,16,17 k=32,129 op=mul,mul-bt\n"
             "n=1100 m=1023,1024 k=20\n",
    .full = "n=1,64,257,513 m=1,127,257 k=1,65 pad=0,1 poly=0x187" EVERY_OP "\n"
            "n=70000 m=3 k=20\nn=20 m=70000 k=3\nn=3 m=20 k=70000 family=random,ones\n"
            "n=3000 m=2900 k=255,513,1023,1024,1025 poly=0x11B" EVERY_OP "\n"
            "n=1023,1024,2047,2048,2049,4095,4096,4097\n"
            "n=4500 m=4300 k=4700 pad=5" EVERY_OP "\n"
            "n=1048600 m=4 k=10" EVERY_OP "\n"
            "n=3001 m=2900 k=256,257,511,512,768,769 op=mul,addmul\n"
            "n=3,21,64,65 m=1000001 k=7,32,70" EVERY_OP "\n"
            "n=2,40,600 m=3,600 k=200003" EVERY_OP "\n"
            "n=100001 m=1023,1024 k=700" EVERY_OP "\n"
            "n=700 m=100001 k=600\n"
            "n=5004 m=794 k=2013 pad=0,4" EVERY_OP "\n"
            "n=16383,16384\n"
            "n=16501 m=17000 k=18503" EVERY_OP "\n",
    EITHER_FIELD,
};

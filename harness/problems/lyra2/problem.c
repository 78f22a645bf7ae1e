#include "problems/common/axes.h"
#include "problems/lyra2/lyra2.h"
#include "problems/problems.h"

static const assay_axis axes[] = {
    SIZE_AXIS("batch", "hashes", "65536"),
    {sizeof(assay_axis), "version", "that of Lyra2REv3, Lyra2REv2 or Lyra2RE", ASSAY_AXIS_CHOICE,
     .preset = "v3,v2,v1"},
    AXIS_FROM(1, "time", "passes over the matrix", "1"),
    AXIS_FROM(3, "rows", "of the matrix", "4"),
    AXIS_FROM(1, "cols", "cells of 96 bytes in a row", "4"),
    SIZE_AXIS("input_bytes", "of a password", "32"),
    AXIS_FROM(1, "length", "bytes of a digest", "32"),
    {sizeof(assay_axis), "salt", "the password again, each hash's own, or one for all",
     ASSAY_AXIS_CHOICE, .preset = "password,own,shared"},
    SIZE_AXIS("salt_bytes", "of a salt that is not the password", "input_bytes"),
    {0},
};

static const assay_label labels[] = {
    {sizeof(assay_label), "rows", "memory per hash (KiB)", LYRA2_CELL_BYTES / 1024.0, "cols"},
    {sizeof(assay_label), "cols", "memory per hash (KiB)", LYRA2_CELL_BYTES / 1024.0, "rows"},
    {0},
};

ref_lyra2_shape lyra2_shape(const assay_case *test_case)
{
    return (ref_lyra2_shape){.version = 3 - (int)axis_integer(test_case, "version"),
                             .time = (uint64_t)axis_integer(test_case, "time"),
                             .rows = (uint64_t)axis_integer(test_case, "rows"),
                             .cols = (uint64_t)axis_integer(test_case, "cols"),
                             .password_bytes = (uint64_t)axis_integer(test_case, "input_bytes"),
                             .salt_bytes = (uint64_t)axis_integer(test_case, "salt_bytes"),
                             .digest_bytes = (uint64_t)axis_integer(test_case, "length")};
}

lyra2_inputs lyra2_inputs_of(const assay_case *test_case, const assay_array *arrays)
{
    const lyra2_salting salting = (lyra2_salting)axis_integer(test_case, "salt");
    const assay_array *passwords = &arrays[LYRA2_PASSWORDS];
    const assay_array *salts = salting == SALT_PASSWORD ? passwords : &arrays[LYRA2_SALTS];
    return (lyra2_inputs){{passwords->data, passwords->cols, passwords->stride},
                          {salts->data, salts->cols, salting == SALT_SHARED ? 0 : salts->stride}};
}

static assay_array strings(const char *name, assay_use use, int64_t count, uint64_t bytes)
{
    return matrix_array(name, use, ASSAY_TYPE_U8, count, (int64_t)bytes);
}

static const char *describe(const assay_case *test_case, assay_layout *layout)
{
    const ref_lyra2_shape shape = lyra2_shape(test_case);
    const double matrix_bytes = LYRA2_CELL_BYTES * (double)(shape.rows * shape.cols);
    const int64_t batch = axis_integer(test_case, "batch");
    const lyra2_salting salting = (lyra2_salting)axis_integer(test_case, "salt");
    if (salting == SALT_PASSWORD && shape.salt_bytes != shape.password_bytes) {
        return "a salt of another length than the password needs salt=own or salt=shared";
    }
    if (matrix_bytes > 0x1p52) {
        return "the matrix is larger than any memory";
    }
    if ((double)ref_lyra2_input_span(shape) > matrix_bytes) {
        return "the matrix is too small for this password and salt; give it more rows or columns";
    }
    assay_array *arrays = layout->arrays;
    arrays[LYRA2_PASSWORDS] = strings("passwords", ASSAY_INPUT, batch, shape.password_bytes);
    if (salting != SALT_PASSWORD) {
        arrays[LYRA2_SALTS] =
            strings("salts", ASSAY_INPUT, salting == SALT_OWN ? batch : 1, shape.salt_bytes);
    }
    arrays[LYRA2_DIGESTS] = strings("digests", ASSAY_OUTPUT, batch, shape.digest_bytes);
    layout->work = (double)batch;
    layout->effort = layout->ceiling_work = layout->work * ref_lyra2_rounds(shape);
    layout->ceiling = "blake2b";
    layout->bytes = 0;
    for (const assay_array *x = arrays; x <= arrays + LYRA2_DIGESTS; x++) {
        layout->bytes += (double)x->rows * (double)x->cols;
    }
    return NULL;
}

#define VERSIONS " version=v3,v2,v1"

/* The edges are those of a block of input (16 bytes of password and salt, and every 64 more), a
 * block of output (96), the CPU's interleaved matrices (4 × 256 cells, or 8 × 32) and the GPU's
 * shared ones (150). On 132 multiprocessors a turn of cuda-relay is 16896 hashes and a part in
 * global memory is 25344; 42 matrices of 1024 × 1024 cells are all that the workspace holds. */
const assay_problem lyra2_problem = {
    .size = sizeof(assay_problem),
    .name = "lyra2",
    .summary = "Lyra2 hashes, as in the Lyra2RE proofs of work",
    .rate_unit = "hashes/s",
    .headline_size = 0x1p22,
    .labels = labels,
    .axes = axes,
    .families = lyra2_families,
    .variants = lyra2_variants,
    .quick =
        "batch=0,1,31,33,129,1000" VERSIONS "\n"
        "batch=33793\n"
        "batch=300 family=nonces,repeating salt=password,own,shared\n"
        "batch=11 rows=3,4,5,6,16 cols=3 time=1,2,3 version=v3,v1\n"
        "batch=11 rows=7,9,10,64 cols=1 time=4 version=v3,v2\n"
        "batch=11 rows=10 cols=30,31\n"
        "batch=11 rows=4 cols=256,257\n"
        "batch=11 rows=8,9 cols=32,33\n"
        "batch=11 input_bytes=0,7,8,39,40,100 length=1,96,97,300\n"
        "batch=11 rows=8 cols=8 input_bytes=5,290 salt=own salt_bytes=0,10,11,270 version=v3,v1\n",
    .full = "batch=4194305 version=v3,v2\n"
            "batch=16896,16897,33793,50689 salt=password,own,shared" VERSIONS "\n"
            "batch=25344,25345,100000 rows=8 cols=8,32 version=v1,v3\n"
            "batch=33 rows=3,12,100,1000 cols=3,7 time=1,2,5" VERSIONS "\n"
            "batch=33 rows=256 cols=64 input_bytes=50000 length=100001" VERSIONS "\n"
            "batch=45 rows=1024 cols=1024\n"
            "batch=40000 rows=128 cols=128 family=repeating\n",
    .describe = describe,
    .generate = lyra2_generate,
    .check = lyra2_check,
    .release = lyra2_release,
    .files = &lyra2_files,
};

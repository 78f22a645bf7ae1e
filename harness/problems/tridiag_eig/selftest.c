/* Wrong eigenvalue kernels. Each spoils the first matrix's answer. */
#include "problems/builtin.h"
#include "problems/common/spoil.h"
#include "problems/tridiag_eig/eig.h"
#include "reference/real.h"

#include <float.h>
#include <math.h>

/* Values this close are taken for one. It is far below what a plot or a loose tolerance shows. */
static const double CLUSTER_WIDTH = 1e-7;

static int64_t count_of(const assay_call *call)
{
    return call->arrays[EIG_VALUES].cols;
}

static double value_at(const assay_call *call, int64_t i)
{
    return ref_real(call->arrays[EIG_VALUES].data, call->arrays[EIG_VALUES].bits, i);
}

static void set_value(const assay_call *call, int64_t i, double value)
{
    ref_set_real(call->arrays[EIG_VALUES].data, call->arrays[EIG_VALUES].bits, i, value);
}

/* The second member of the first cluster; past the last value if there is none. */
static int64_t first_twin(const assay_call *call)
{
    int64_t i = 1;
    while (i < count_of(call) && value_at(call, i) - value_at(call, i - 1) > CLUSTER_WIDTH) {
        i++;
    }
    return i;
}

static assay_result drops_value(assay_call *call)
{
    const assay_result result = solve_rightly(call);
    for (int64_t i = first_twin(call); i + 1 < count_of(call); i++) {
        set_value(call, i, value_at(call, i + 1));
    }
    return result;
}

static assay_result doubles_value(assay_call *call)
{
    const assay_result result = solve_rightly(call);
    const int64_t twin = first_twin(call);
    if (twin < count_of(call)) {
        set_value(call, twin, value_at(call, twin - 1));
    }
    return result;
}

/* Where the last value is close to ‖T‖₁, it ends up near enough to the bound of 4 for a recheck. */
static assay_result drifts(assay_call *call)
{
    const assay_result result = solve_rightly(call);
    const int64_t last = count_of(call) - 1;
    set_value(call, last, value_at(call, last) + 6 * DBL_EPSILON * fabs(value_at(call, last)));
    return result;
}

/* Its residual is as small as the right vector's. */
static assay_result repeats_vector(assay_call *call)
{
    const assay_result result = solve_rightly(call);
    const assay_array *vectors = &call->arrays[EIG_VECTORS];
    const int64_t last = count_of(call) - 1;
    memcpy(eig_row(vectors, last), eig_row(vectors, last - 1), (size_t)vectors->stride);
    return result;
}

/* They stay orthonormal. */
static assay_result swaps_vectors(assay_call *call)
{
    const assay_result result = solve_rightly(call);
    const assay_array *vectors = &call->arrays[EIG_VECTORS];
    const int64_t components = vectors->dimensions == 3 ? vectors->cols : 1;
    for (double *entry = vectors->data; entry < (double *)vectors->data + components; entry++) {
        const double first = entry[0];
        entry[0] = entry[components];
        entry[components] = first;
    }
    return result;
}

static int64_t *first_counts(const assay_call *call)
{
    return call->arrays[EIG_COUNTS].data;
}

/* What is left is consistent, and each value is right. */
static assay_result drops_last(assay_call *call)
{
    const assay_result result = solve_rightly(call);
    set_value(call, --first_counts(call)[1], NAN);
    return result;
}

static assay_result miscounts(assay_call *call)
{
    const assay_result result = solve_rightly(call);
    first_counts(call)[call->arrays[EIG_COUNTS].cols / 2]++;
    return result;
}

/* clang-format off */
const selftest_case tridiag_eig_selftest[] = {
    {"n=21 family=wilkinson", .kernels = {
        HONEST(NAMED("cpu"), "lapack"),
        FAILS(KERNEL(drops_value), "drops a value from a cluster", "lapack", "values[0][18]"),
        FAILS(KERNEL(doubles_value), "doubles a value in a cluster", "lapack", "values[0][16]")}},
    {"n=2001 family=wilkinson", .kernels = {
        HONEST(NAMED("cpu"), "sturm"),
        FAILS(KERNEL(drops_value), "drops a value from a cluster", "sturm", "values[0][16]"),
        FAILS(KERNEL(doubles_value), "doubles a value in a cluster", "sturm", "values[0][16]")}},
    {"n=50 family=toeplitz", .kernels = {
        HONEST(NAMED("cpu"), "lapack"),
        /* The role gives it the bound of our own variants. */
        {.variant = {sizeof(assay_variant), "drifts", .role = ASSAY_ROLE_TUNED, .run = drifts},
         "is 6 units out, where 4 may be", ROW_FAIL, "lapack+gmp", "values[0][49]"}}},
    {"n=50 family=near-underflow", .kernels = {
        HONEST(NAMED("cpu"), "lapack"),
        FAILS(KERNEL(zeros), "returns zeros for tiny values", "lapack", "e-307, found 0")}},
    {"n=50 family=not-finite", .kernels = {
        HONEST(NAMED("cpu"), "lapack"),
        FAILS(KERNEL(zeros), "overlooks a NaN in its input", "lapack", "expected ASSAY_NOT_FINITE")}},
    {"n=41 family=wilkinson vectors=all", .kernels = {
        HONEST(NAMED("cpu"), "lapack"),
        FAILS(EXTENDED(repeats_vector), "returns one vector twice", "lapack", "its orthogonality"),
        FAILS(EXTENDED(swaps_vectors), "swaps two vectors", "lapack", "its residual")}},
    {"n=1301 family=wilkinson vectors=all", .kernels = {
        HONEST(NAMED("cpu"), "sturm"),
        FAILS(EXTENDED(repeats_vector), "returns one vector twice", "sturm", "its orthogonality")}},
    {"n=200 family=toeplitz vectors=first", .kernels = {
        HONEST(NAMED("cpu"), "lapack"),
        FAILS(EXTENDED(swaps_vectors), "swaps two first components", "lapack", "its weights")}},
    {"n=100 select=between", .kernels = {
        HONEST(NAMED("cpu"), "sturm"),
        FAILS(EXTENDED(drops_last), "misses an interval's last value", "sturm", "range[0]")}},
    {"n=100 select=count", .kernels = {
        HONEST(NAMED("cpu"), "sturm"),
        FAILS(EXTENDED(miscounts), "counts one too many at one shift", "sturm", "counts[0][50]")}},
    {0},
};
/* clang-format on */

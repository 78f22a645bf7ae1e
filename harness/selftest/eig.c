/* Wrong eigenvalue kernels. Each spoils the first matrix's values. */
#include "problems/tridiag_eig/eig.h"
#include "reference/real.h"
#include "selftest/kernels.h"
#include "selftest/solve.h"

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

/* Where the last value is close to ‖T‖₁, it ends up near enough to the bound of 4 for a dispute. */
static assay_result drifts(assay_call *call)
{
    const assay_result result = solve_rightly(call);
    const int64_t last = count_of(call) - 1;
    set_value(call, last, value_at(call, last) + 6 * DBL_EPSILON * fabs(value_at(call, last)));
    return result;
}

static const assay_variant variants[] = {
    KERNEL(drops_value, "tridiag-eig"),
    KERNEL(doubles_value, "tridiag-eig"),
    /* The role gives it the bound of our own variants. */
    {sizeof(assay_variant), "drifts", "tridiag-eig", ASSAY_ROLE_TUNED, .run = drifts},
    {0},
};

const assay_module wrong_eig = KERNEL_MODULE("wrong-eig", .variants = variants);

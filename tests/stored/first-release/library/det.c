/* Determinants of a batch of small matrices, one of them singular.
 *
 * Usage: det [METHOD]     such as cpu or cuda
 */
#include <assay/det.h>

#include <math.h>
#include <stdio.h>

enum { BATCH = 3, N = 3 };

static const double matrices[BATCH][N][N] = {
    {{2, -1, 0}, {-1, 2, -1}, {0, -1, 2}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},
    {{1, 2, 4}, {2, 4, 8}, {0, 1, 1}},
};
static const double known[BATCH] = {4, -1, 0};

int main(int argc, char **argv)
{
    const assay_matrices a = {ASSAY_F64,       matrices,       N,
                              .row_stride = N, .batch = BATCH, .stride = N * N};

    assay_context *context = assay_context_create();
    if (!context) {
        return ASSAY_OUT_OF_MEMORY;
    }
    double values[BATCH] = {0};
    assay_status statuses[BATCH] = {0};
    assay_status status = assay_context_set_method(context, argc > 1 ? argv[1] : NULL);
    status = status ? status : assay_det(context, values, statuses, a);
    if (status) {
        fprintf(stderr, "%s\n", assay_context_message(context));
    }
    assay_context_destroy(context);
    if (status) {
        return (int)status;
    }

    int wrong = 0;
    for (int i = 0; i < BATCH; i++) {
        printf("%g%s\n", values[i], statuses[i] == ASSAY_SINGULAR ? " (singular)" : "");
        wrong |= !(fabs(values[i] - known[i]) < 1e-14);
    }
    return wrong;
}

/* The lowest frequencies of a string, from its second differences at a thousand points.
 *
 * Usage: tridiag [METHOD]     such as cpu or cuda
 */
#include <assay/tridiag.h>

#include <float.h>
#include <math.h>
#include <stdio.h>

enum { POINTS = 1000, WANTED = 4, NORM = 4 };

int main(int argc, char **argv)
{
    double diagonal[POINTS];
    double off_diagonal[POINTS];
    for (int i = 0; i < POINTS; i++) {
        diagonal[i] = 2;
        off_diagonal[i] = -1;
    }
    const assay_tridiag t = {ASSAY_F64, diagonal,   off_diagonal,
                             POINTS,    .batch = 1, .stride = POINTS};

    assay_context *context = assay_context_create();
    if (!context) {
        return ASSAY_OUT_OF_MEMORY;
    }
    double values[WANTED] = {0};
    assay_status status = assay_context_set_method(context, argc > 1 ? argv[1] : NULL);
    status = status ? status : assay_tridiag_eig(context, values, NULL, t, 0, WANTED, 0);
    if (status) {
        fprintf(stderr, "%s\n", assay_context_message(context));
    }
    assay_context_destroy(context);
    if (status) {
        return (int)status;
    }

    int wrong = 0;
    for (int i = 0; i < WANTED; i++) {
        const double exact = pow(2 * sin((i + 1) * acos(0) / (POINTS + 1)), 2);
        printf("%.6e, where the formula gives %.6e\n", values[i], exact);
        wrong |= !(fabs(values[i] - exact) <= 4 * DBL_EPSILON * NORM);
    }
    return wrong;
}

/* Eigenvalue solvers for diagonal matrices in ascending order, each with a fault that a library
 * might have. */
#include <assay/plugin.h>

#include <math.h>

static assay_result solve(assay_call *call, double scale, int info)
{
    const assay_array *d = assay_call_array(call, "d");
    double *values = assay_call_array(call, "values")->data;
    for (int64_t i = 0; i < d->cols; i++) {
        const double entry = ((const double *)d->data)[i];
        values[i] = scale * copysign(sqrt(entry * entry), entry);
    }
    *(int *)assay_call_array(call, "status")->data = info;
    return ASSAY_DONE;
}

static assay_result squares(assay_call *call)
{
    return solve(call, 1, 0);
}

static assay_result errs(assay_call *call)
{
    return solve(call, 2, 0);
}

static assay_result gives_up(assay_call *call)
{
    return solve(call, 2, 1);
}

static assay_result gives_up_later(assay_call *call)
{
    static int calls;
    return calls++ % 2 ? gives_up(call) : squares(call);
}

static assay_result garbles_status(assay_call *call)
{
    return solve(call, 1, -1);
}

static const assay_variant variants[] = {
    {sizeof(assay_variant), "squares", "tridiag-eig", ASSAY_ROLE_PEER, .run = squares},
    {sizeof(assay_variant), "errs", "tridiag-eig", ASSAY_ROLE_PEER, .run = errs},
    {sizeof(assay_variant), "gives-up", "tridiag-eig", ASSAY_ROLE_PEER, .run = gives_up},
    {sizeof(assay_variant), "gives-up-later", "tridiag-eig", ASSAY_ROLE_PEER,
     .run = gives_up_later},
    {sizeof(assay_variant), "garbles-status", "tridiag-eig", ASSAY_ROLE_PEER,
     .run = garbles_status},
    {sizeof(assay_variant), "no-peer", "tridiag-eig", .run = gives_up},
    {0},
};

const assay_module assay_plugin = {sizeof(assay_module), ASSAY_PLUGIN_VERSION, "fallible-peers",
                                   "1", .variants = variants};

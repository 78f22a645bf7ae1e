#include "problems/common/library.h"

#include <assay/gf256.h>
#include <stdio.h>

assay_result library_result(assay_call *call, assay_status status)
{
    call->workspace_bytes = assay_context_workspace_bytes(call->state);
    if (status == ASSAY_OK) {
        return ASSAY_DONE;
    }
    snprintf(call->note, sizeof call->note, "%s", assay_context_message(call->state));
    if (status == ASSAY_UNAVAILABLE) {
        return ASSAY_DECLINED;
    }
    return status == ASSAY_OUT_OF_MEMORY ? ASSAY_NO_MEMORY : ASSAY_FAILED;
}

assay_result library_open(assay_call *call)
{
    return library_open_method(call, call->variant->name);
}

assay_result library_open_method(assay_call *call, const char *method)
{
    assay_context *context = call->state = assay_context_create();
    if (!context) {
        snprintf(call->note, sizeof call->note, "no memory for a context");
        return ASSAY_NO_MEMORY;
    }
    const assay_value polynomial = assay_case_value(call->of, "poly");
    assay_context_set_threads(context, call->variant->threaded ? call->threads : 0);
    assay_context_set_stream(context, call->stream);
    assay_context_set_method(context, method);
    assay_status status = assay_method_check(context, call->problem, method);
    if (status == ASSAY_OK && polynomial.axis) {
        status = assay_gf256_set_polynomial(context, (unsigned)polynomial.integer);
    }
    const assay_result result = library_result(call, status);
    if (result != ASSAY_DONE) {
        library_close(call);
    }
    return result;
}

void library_close(assay_call *call)
{
    assay_context_destroy(call->state);
}

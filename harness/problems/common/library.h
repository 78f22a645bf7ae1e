/* Variants that are libassay's methods of the same name. A problem lists "cuda" and "cpu", and the
 * catalog adds its other methods. It names one of those only to give it another role or rate. */
#pragma once

#include <assay/context.h>
#include <assay/plugin.h>

/* Makes call->state a context with the variant's method, threads, stream and polynomial. */
assay_result library_open(assay_call *call);
void library_close(assay_call *call);

/* For a variant that is not named after its method. */
assay_result library_open_method(assay_call *call, const char *method);

/* What a status from the call's context means for its row. */
assay_result library_result(assay_call *call, assay_status status);

/* After the function may come further fields. */
#define LIBRARY_VARIANT(method, kind, place, rate, ...)                                            \
    {                                                                                              \
        sizeof(assay_variant), method, .role = ASSAY_ROLE_##kind, .memory = ASSAY_MEMORY_##place,  \
                                       .threaded = ASSAY_MEMORY_##place == ASSAY_MEMORY_HOST,      \
                                       .nominal_rate = (rate), .open = library_open,               \
                                       .close = library_close, .run = __VA_ARGS__                  \
    }

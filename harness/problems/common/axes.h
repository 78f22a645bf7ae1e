/* Shorthands for the tables of the built-in problems. */
#pragma once

#include <assay/context.h>
#include <assay/plugin.h>
#include <stdio.h>

#define SIZE_AXIS(name, summary, preset)                                                           \
    {                                                                                              \
        sizeof(assay_axis), name, summary, ASSAY_AXIS_INTEGER, preset, 0, ASSAY_MAX_DIMENSION      \
    }

/* A family whose data is the file's own `recipe`: a struct around one function. */
#define RECIPE_FAMILY(name, summary, function)                                                     \
    {                                                                                              \
        sizeof(assay_family), name, summary, .data = &(const recipe)                               \
        {                                                                                          \
            function                                                                               \
        }                                                                                          \
    }

#define REFERENCE_VARIANT(name, rate, function)                                                    \
    {                                                                                              \
        sizeof(assay_variant), name, .role = ASSAY_ROLE_REFERENCE, .nominal_rate = (rate),         \
                                     .run = (function)                                             \
    }

static inline int64_t axis_integer(const assay_case *test_case, const char *axis)
{
    return assay_case_value(test_case, axis).integer;
}

/* How a problem's `measure` ends when the shapes make no case. */
static inline bool refuse_files(char *text, const char *objection)
{
    snprintf(text, ASSAY_NOTE_SIZE, "%s", objection);
    return false;
}

/* Shorthands for the tables of the built-in problems. */
#pragma once

#include <assay/context.h>
#include <assay/plugin.h>
#include <stdio.h>

_Static_assert(sizeof(assay_status) == sizeof(int32_t), "statuses are ASSAY_TYPE_I32");

/* clang-format off */
#define AXIS_FROM(least, name, summary, preset)                                                    \
    {sizeof(assay_axis), name, summary, ASSAY_AXIS_INTEGER, preset, least, ASSAY_MAX_DIMENSION}
#define SIZE_AXIS(name, summary, preset) AXIS_FROM(0, name, summary, preset)

/* A family whose data is the file's own `family_data`, with these fields. */
#define FAMILY(name, summary, presets, ...)                                                        \
    {sizeof(assay_family), name, summary, presets, &(const family_data){__VA_ARGS__}}
#define FAMILY_WITH(name, summary, ...) FAMILY(name, summary, NULL, __VA_ARGS__)

#define REFERENCE_VARIANT(name, rate, function)                                                    \
    {sizeof(assay_variant), name, NULL, ASSAY_ROLE_REFERENCE, .nominal_rate = (rate),              \
     .run = (function)}
/* clang-format on */

static inline int64_t axis_integer(const assay_case *test_case, const char *axis)
{
    return assay_case_value(test_case, axis).integer;
}

/* The type that the axis `type` names. */
static inline assay_type axis_real_type(const assay_case *test_case)
{
    return axis_integer(test_case, "type") == ASSAY_F64 ? ASSAY_TYPE_F64 : ASSAY_TYPE_F32;
}

/* With no padding; rows of bits need a stride of their own. */
static inline assay_array matrix_array(const char *name, assay_use use, assay_type type,
                                       int64_t rows, int64_t cols)
{
    const int bits = assay_type_bits(type);
    return (assay_array){name, use, bits, rows, cols, cols * bits / 8, NULL, type, 2, {rows, cols}};
}

/* An output with one entry for each member of a batch. */
static inline assay_array list_array(const char *name, assay_type type, int64_t batch)
{
    const int bits = assay_type_bits(type);
    return (assay_array){name, ASSAY_OUTPUT, bits, batch, 1, bits / 8, NULL, type, 1, {batch}};
}

/* `batch` such matrices, one under another. */
static inline assay_array batch_array(int64_t batch, assay_array one)
{
    return (assay_array){
        one.name, one.use,  one.bits, batch * one.rows,           one.cols, one.stride,
        NULL,     one.type, 3,        {batch, one.rows, one.cols}};
}

/* How a problem's `measure` ends when the shapes make no case. */
static inline bool refuse_files(char *text, const char *objection)
{
    snprintf(text, ASSAY_NOTE_SIZE, "%s", objection);
    return false;
}

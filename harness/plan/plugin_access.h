/* Reading the structs of plugin.h, which another release may have filled in. */
#pragma once

#include <assay/plugin.h>

/* Walks a table of plugin.h by its entries' own size, which may be that of another release. */
// NOLINTBEGIN(bugprone-macro-parentheses): `entry` is a name being declared
#define FOR_EACH(type, entry, table)                                                               \
    for (const type *entry = (table); (entry) && (entry)->size;                                    \
         (entry) = (const void *)((const char *)(entry) + (entry)->size))
// NOLINTEND(bugprone-macro-parentheses)

/* A field that was appended to a struct of plugin.h; 0 if the struct was built before that. */
#define APPENDED(entry, field)                                                                     \
    ((entry)->size > offsetof(__typeof__(*(entry)), field) ? (entry)->field : 0)

/* Only a problem that has `files` promises that its check holds for any data. */
static inline bool problem_checks_any_data(const assay_problem *problem)
{
    return APPENDED(problem, files);
}

static inline const assay_files *problem_files(const assay_problem *problem)
{
    static const assay_files plain = {.size = sizeof plain};
    return problem_checks_any_data(problem) ? problem->files : &plain;
}

/* With the gaps after its rows. */
static inline size_t array_bytes(const assay_array *array)
{
    return (size_t)(array->rows * array->stride);
}

static inline bool array_is_read(const assay_array *array)
{
    return array->use == ASSAY_INPUT || array->use == ASSAY_INPUT_OUTPUT;
}

static inline bool array_is_written(const assay_array *array)
{
    return array->use == ASSAY_OUTPUT || array->use == ASSAY_INPUT_OUTPUT;
}

static inline bool variant_is_in_place(const assay_variant *variant)
{
    return APPENDED(variant, in_place);
}

/* Where it works, and where its arrays lie: ASSAY_MEMORY_HOST or ASSAY_MEMORY_CUDA. */
static inline assay_memory variant_device(const assay_variant *variant)
{
    return variant->memory == ASSAY_MEMORY_HOST ? ASSAY_MEMORY_HOST : ASSAY_MEMORY_CUDA;
}

static inline assay_memory variant_memory(const assay_variant *variant)
{
    return variant->memory == ASSAY_MEMORY_CUDA ? ASSAY_MEMORY_CUDA : ASSAY_MEMORY_HOST;
}

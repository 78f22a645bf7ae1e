/* Every problem and variant that this run knows: built in, from the peer modules and
 * from plug-ins. */
#pragma once

#include "support/failure.h"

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

/* NULL if the problem takes no files, or was built before any could. */
static inline const assay_files *problem_files(const assay_problem *problem)
{
    return APPENDED(problem, files);
}

static inline bool variant_is_in_place(const assay_variant *variant)
{
    return APPENDED(variant, in_place);
}

/* These two are ASSAY_MEMORY_HOST or ASSAY_MEMORY_CUDA: where it works, and where its arrays lie.
 */
static inline assay_memory variant_device(const assay_variant *variant)
{
    return variant->memory == ASSAY_MEMORY_HOST ? ASSAY_MEMORY_HOST : ASSAY_MEMORY_CUDA;
}

static inline assay_memory variant_memory(const assay_variant *variant)
{
    return variant->memory == ASSAY_MEMORY_CUDA ? ASSAY_MEMORY_CUDA : ASSAY_MEMORY_HOST;
}

typedef struct {
    const assay_problem *problem;
    const assay_variant **variants;
    size_t variant_count;
} catalog_entry;

typedef struct {
    catalog_entry *entries;
    size_t count;
    const assay_module **modules;
    size_t module_count;
} catalog;

/* `builtin` ends with NULL. Call catalog_close whether or not this succeeds. A peer whose library
 * is gone is left out, with a warning. */
bool catalog_open(catalog *known, const assay_problem *const *builtin, char *const *plugins,
                  size_t plugin_count, failure *why);
void catalog_close(catalog *known);

/* The module stays loaded for good. */
bool catalog_load(catalog *known, const char *path, failure *why);

/* Adds a module that is loaded already, and outlives the catalog. */
bool catalog_add(catalog *known, const assay_module *module, failure *why);

/* These ignore case. They return NULL for an unknown name, and fail with the valid ones. */
const catalog_entry *catalog_problem(const catalog *known, const char *name, failure *why);
const assay_variant *catalog_variant(const catalog_entry *entry, const char *name, failure *why);
const assay_family *catalog_family(const assay_problem *problem, const char *name, failure *why);

const char *role_name(assay_role role);
const char *device_name(assay_memory memory);

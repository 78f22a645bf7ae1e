/* Every problem and variant that this run knows: those built in, the peers and the plug-ins. */
#pragma once

#include "plan/plugin_access.h"
#include "plan/source.h"
#include "support/failure.h"

typedef struct {
    const assay_problem *problem;
    const assay_variant **variants;
    size_t variant_count;
    size_t shipped_count;      /* the first so many came with assay */
    assay_variant *of_methods; /* the variants that were made for libassay's methods */
} catalog_entry;

/* A plug-in that was given as text, of which results keep a copy. */
typedef struct {
    char *label, *path;          /* the label may be NULL */
    const plugin_source *source; /* NULL unless it was compiled */
} plugin_file;

typedef struct {
    catalog_entry *entries;
    size_t count;
    const assay_module **modules;
    size_t module_count;
    assay_variant **relabelled;
    size_t relabelled_count;
    plugin_file *files;
    size_t file_count;
} catalog;

/* `builtin` ends with NULL. Call catalog_close whether or not this succeeds. A peer whose library
 * is gone is left out, with a warning. */
bool catalog_open(catalog *known, const assay_problem *const *builtin, failure *why);
void catalog_close(catalog *known);

/* The module stays loaded for good. If there is no file `path`, it may be LABEL=FILE: the variants
 * are then named LABEL-NAME, and join any problem of the same name that is there already. A source
 * is compiled with `flags`. */
bool catalog_load(catalog *known, const char *path, const char *flags, failure *why);

/* What these add must outlive the catalog. */
bool catalog_add(catalog *known, const assay_module *module, const char *label, failure *why);
bool catalog_add_variant(catalog *known, const char *problem, const assay_variant *variant,
                         failure *why);

/* These ignore case. They return NULL for an unknown name, and fail with the valid ones. */
const catalog_entry *catalog_problem(const catalog *known, const char *name, failure *why);
const assay_variant *catalog_variant(const catalog_entry *entry, const char *name, failure *why);

const char *role_name(assay_role role);
const char *device_name(assay_memory memory);

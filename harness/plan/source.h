/* Plug-ins that are given as source.
 *
 * The source is first compiled as it stands, and that module fills the catalog. A configuration in
 * which a macro has another value gets a module of its own, from which only the variant is taken.
 * Sources last as long as the process, as their modules do, and a worker inherits them.
 */
#pragma once

#include "plan/compiler.h"
#include "plan/params.h"

typedef struct plugin_source {
    char *path;
    compiler compiler;
    compilation *builds; /* the first is of the source as it stands */
    size_t build_count;
    const assay_module *module; /* from the first */
    struct plugin_source *next;
} plugin_source;

/* Loads a shared object for good. `name` is what the user knows it by. NULL after a failure. */
const assay_module *module_load(const char *path, const char *name, failure *why);

/* The compiler's messages go to standard error as they are. NULL after a failure. */
const plugin_source *source_open(const char *path, const char *flags, failure *why);

typedef struct {
    const assay_variant *variant;
    int64_t configuration;
} configured_variant;

/* Compiles, in parallel, what these will need. One that does not compile is no failure here. */
bool source_prepare(const configured_variant *wanted, size_t count, failure *why);

/* Refuses a space whose macros vary, unless the variant came as source. */
bool source_check_space(const assay_variant *variant, const param_space *space, failure *why);

/* The variant as compiled for the configuration, which is the variant itself unless a macro
 * differs. NULL after a failure. */
const assay_variant *source_variant(const char *problem, configured_variant wanted, failure *why);

/* A variant's parameters.
 *
 * A configuration gives each parameter one of its values. It is held as a number with a digit for
 * each parameter, counted from that parameter's default, so 0 is the default configuration.
 */
#pragma once

#include "plan/plugin_access.h"
#include "plan/settings.h"

typedef struct {
    assay_value value;
    int64_t term; /* a configuration is the sum of its values' terms */
} param_choice;

typedef struct {
    const assay_param *declared;
    param_choice *choices;
    size_t count;
    bool is_ordered; /* its values are all numbers */
} param_range;

/* The configurations that combine some of each parameter's values. */
typedef struct {
    param_range params[ASSAY_MAX_PARAMS];
    size_t count;
} param_space;

/* NAME, if the key is "param.NAME"; otherwise NULL. */
const char *param_of_key(const char *key);

/* Every configuration. Call space_free whether or not this succeeds, which it does for any variant
 * that has been validated. */
bool space_of_variant(param_space *out, const assay_variant *variant, failure *why);

/* Keeps the values that `args` name. A parameter that they leave out keeps all of its values, or
 * with `or_default` only its default. */
bool space_narrow(param_space *space, const settings *args, bool or_default, failure *why);

void space_free(param_space *space);

int64_t space_size(const param_space *space);

/* Configuration `index` of the space, in which the last parameter changes fastest. */
int64_t space_configuration(const param_space *space, int64_t index);

/* The index of the default, with its first value for any parameter that has lost its own. */
int64_t space_default(const param_space *space);

/* That of a tuning in which nothing won. It has no values. */
enum { NO_CONFIGURATION = -1 };

typedef struct {
    assay_value values[ASSAY_MAX_PARAMS];
    size_t count;
} param_values;

param_values params_of(const assay_variant *variant, int64_t configuration);

/* "tile=32 unroll=4", with `prefix` before each name. The caller frees it. */
char *params_text(const assay_variant *variant, int64_t configuration, const char *prefix);

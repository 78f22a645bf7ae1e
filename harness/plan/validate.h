/* Refusing what a module has filled in wrongly, before the engine trusts it. */
#pragma once

#include "support/failure.h"

#include <assay/plugin.h>

/* The module's own fields, and that its two tables can be walked. */
bool validate_module(const assay_module *module, failure *why);

/* All but the variants in its table, which can then be walked. This calls `describe`. */
bool validate_problem(const assay_problem *problem, failure *why);

bool validate_variant(const assay_variant *variant, failure *why);

/* Whether no axis may have this name, because a column of results has it. */
bool is_reserved_name(const char *name);

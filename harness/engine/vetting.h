/* Refusing what a module has filled in wrongly, before the engine trusts it. */
#pragma once

#include "support/failure.h"

#include <assay/plugin.h>

/* The module's own fields, and that its two tables can be walked. */
bool vet_module(const assay_module *module, failure *why);

/* All but the variants in its table, which can then be walked. This calls `describe`. */
bool vet_problem(const assay_problem *problem, failure *why);

bool vet_variant(const assay_variant *variant, failure *why);

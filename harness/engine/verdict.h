/* What a check's verdict means for a row. */
#pragma once

#include "engine/outcome.h"

/* The verdict with the bound that holds for this role, and with no note if it passes. */
assay_verdict verdict_for(assay_verdict verdict, assay_role role);

row_status verdict_status(const assay_verdict *verdict);
bool verdict_passes(const assay_verdict *verdict);

/* A verdict that fails until a check says otherwise. */
assay_verdict verdict_unchecked(void);

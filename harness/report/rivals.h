/* What a row is measured against. */
#pragma once

#include "report/grid.h"

/* "baseline" and "peer", then NULL. */
extern const char *const RIVAL_ROLES[];

/* The fastest row of a role on the same case and in the same folder, or NULL. Only timed rows of
 * tuned variants and plug-ins have rivals. A CPU row meets only CPU rows with no more threads, as
 * in speedup.gp. */
const dataset_row *rival_of(const grid *layout, const dataset_row *row, const char *role);

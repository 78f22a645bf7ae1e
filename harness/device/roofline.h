/* The least time that a case could take on a device: that of its arithmetic at the ceiling, or that
 * of its bytes at the bandwidth of a copy, whichever is longer. */
#pragma once

#include "device/machine.h"
#include "support/failure.h"

/* Fails, listing the valid names, unless the harness measures this ceiling on some device. */
bool roofline_check_ceiling(const char *name, failure *why);

/* 0 if the layout gives neither, or the machine has neither limit. */
double roofline_seconds(const machine *here, const assay_layout *layout, assay_memory device,
                        int threads);

/* The same on a GPU of fixed figures, for choices that must not depend on the machine. */
double roofline_nominal_seconds(const assay_layout *layout);

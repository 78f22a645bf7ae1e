/* manifest.json: what was run, with which build, on which machine. */
#pragma once

#include "engine/catalog.h"
#include "machine/machine.h"

#include <jansson.h>

enum { RESULTS_FORMAT = 1 };

/* The build, libraries, machine and ceilings, as they stand in a run's entry. */
json_t *manifest_describe(const catalog *known, const machine *here);

/* `command` is the program's arguments, ending with NULL. */
bool manifest_write(const char *path, const char *run_id, char *const *command,
                    const catalog *known, const machine *here, failure *why);

/* A run's entry in manifest.json: what was run, with which build, on which machine. */
#pragma once

#include "device/machine.h"
#include "plan/shard.h"

#include <jansson.h>

/* The build, libraries, machine and ceilings, as they stand in a run's entry. */
json_t *manifest_describe(const catalog *known, const machine *here);

/* `command` is the program's arguments, ending with NULL. */
json_t *manifest_new_run(char *const *command, const plan *work, const shard *part,
                         const catalog *known, const machine *here);

/* The copies that a results folder keeps of what its runs were made from: plug-ins' sources with
 * their own headers, the suite, and input files that are not too large. They lie in
 * sources/CHECKSUM/, and a run's "kept" leads from each path as it was given to its copy. */
#pragma once

#include "plan/plan.h"

#include <jansson.h>

/* A run's "plugins": for each that is not a shared object, its checksum, compiler and flags. */
json_t *kept_describe_plugins(const catalog *known);

/* Makes the copies, and adds "kept" to the run. */
bool kept_write(const char *folder, json_t *run, const catalog *known, const plan *work,
                failure *why);

/* Copies all that one folder keeps to another. */
bool kept_copy(const char *to, const char *from, failure *why);

/* Tells the programs that this process starts, through their environment, to repeat this run. */
void kept_announce(const char *folder, const json_t *run);

/* If a run was announced, its files are from now on read from its folder's copies. */
bool kept_restore(failure *why);

/* manifest.json as a list of runs. A sweep that was resumed has a run for each start, and a merged
 * folder has those of all its parts. */
#pragma once

#include "support/failure.h"

#include <jansson.h>

/* Walks the names of a JSON object's members, in their order. */
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared
#define FOR_EACH_MEMBER(name, object)                                                              \
    for (const char *name = json_object_iter_key(json_object_iter(object)); name;                  \
         name =                                                                                    \
             json_object_iter_key(json_object_iter_next(object, json_object_key_to_iter(name))))
// NOLINTEND(bugprone-macro-parentheses)

/* For the caller to free. */
char *runs_path(const char *folder);

/* The list in a folder's manifest, for the caller to release; NULL after a failure. */
json_t *runs_read(const char *folder, failure *why);

/* Replaces the manifest in one step. */
bool runs_write(const char *folder, json_t *runs, failure *why);

/* NULL if there is no such run. */
json_t *runs_find(const json_t *runs, const char *run_id);

/* A member's text, or "". */
const char *member_text(const json_t *object, const char *member);

const char *run_id_of(const json_t *run);

/* Whether this run, or another with its plan, reached the plan's end. */
bool runs_complete(const json_t *runs, const json_t *run);

/* The name of a file that both runs read, but with other contents; NULL if there is none. */
const char *runs_changed_input(const json_t *run, const json_t *other);

/* The facts of the build, libraries, machine and inputs that differ, for the caller to release: an
 * object in which a name such as "build.commit" has the texts "before" and "after". Where a list's
 * runs differ among themselves, their values are joined. */
json_t *runs_differences(const json_t *before, const json_t *after);

/* Whether any run is not complete. */
bool runs_unfinished(const json_t *runs);

/* Where the program's own files are, and folders for its output. */
#pragma once

#include "support/failure.h"

/* A path to the program's file. To hand it to another process, resolve it with realpath. */
const char *program_path(void);

/* A path under the folder that holds bin/assay, such as "share/assay/plot". The caller frees it. */
char *installed_path(const char *relative);

/* Creates a folder and any missing parents. */
bool make_folder(const char *path, failure *why);

/* Creates PARENT/PROBLEM.VARIANT.N with the first number that is free, so that nothing from before
 * is lost. Returns the path, for the caller to free, or NULL after a failure. */
char *new_numbered_folder(const char *parent, const char *problem, const char *variant,
                          failure *why);

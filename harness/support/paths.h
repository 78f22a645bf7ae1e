/* Paths, folders and whole files. */
#pragma once

#include "support/failure.h"

#include <stddef.h>

/* A path to the program's file. To hand it to another process, resolve it with realpath. */
const char *program_path(void);

/* A path under the folder that holds bin/assay, such as "share/assay/plot". The caller frees it. */
char *installed_path(const char *relative);

/* The folder that a path lies in, as dirname gives it. The caller frees it. */
char *path_folder(const char *path);

/* Creates a folder and any missing parents. */
bool make_folder(const char *path, failure *why);
bool make_parent_folder(const char *path, failure *why);

/* Creates PARENT/PROBLEM.VARIANT.N with the first number that is free, so that nothing from before
 * is lost. Returns the path, for the caller to free, or NULL after a failure. */
char *new_numbered_folder(const char *parent, const char *problem, const char *variant,
                          failure *why);

/* From the root, with no "." or "..", and no link followed. The root itself is "". The caller frees
 * it. */
char *path_absolute(const char *path);

/* With a zero after them, for the caller to free. NULL, with errno set, if it cannot be read. */
char *file_contents(const char *path, size_t *length);

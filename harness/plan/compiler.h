/* Compiling a plug-in's source to modules, several at a time, through a cache.
 *
 * The cache is $XDG_CACHE_HOME/assay. A command on a machine has a key, under which lies the
 * compiler's list of the files that it read. A module is named by that key and by the contents of
 * those files, so an edit to any of them misses the cache.
 */
#pragma once

#include "support/failure.h"
#include "support/string_list.h"

#include <stdint.h>

/* Where plugin.h is, for installed_path. */
#define COMPILER_HEADERS "share/assay/include"

typedef struct {
    char *version;       /* one line */
    char *flags;         /* ours and the user's, for the record */
    string_list command; /* but for the macros and the outputs */
    /* As the user's flags name them: folders of headers, and objects and libraries. */
    string_list include_folders, linked_files;
    char *cache;
    uint64_t key;
} compiler;

/* By the end of its name. */
bool compiler_takes(const char *path);

/* `flags` are split as a shell would. A compiler lasts as long as the process. */
bool compiler_open(compiler *out, const char *path, const char *flags, failure *why);

typedef struct {
    char *macros; /* NAME=VALUE, with blanks between */
    /* The rest is the result. */
    char *module;         /* its path; NULL if it did not compile */
    char *messages;       /* all that the compiler printed; NULL if the cache had the module */
    string_list files;    /* that it was made from, the system's headers aside */
    uint64_t fingerprint; /* of those */
} compilation;

/* It fails only if the compiler cannot be run or the cache cannot be written. */
bool compiler_run(const compiler *c, compilation *jobs, size_t count, failure *why);

bool compilation_is_current(const compilation *job);

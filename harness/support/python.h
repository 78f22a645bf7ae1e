/* Running inside a Python interpreter, which plug-ins and peers in Python need.
 *
 * The program links no Python. It starts the user's interpreter in its own place, and that loads
 * the program again as a module (python/program/) and calls `main`.
 */
#pragma once

#include "support/failure.h"

#include <assay/plugin.h>
#include <sys/types.h>

typedef struct {
    const char *program; /* since the process's own file is the interpreter */
    /* The modules of a file, or for NULL the peers, as a table that lasts. One with neither
     * variants nor problems only names a package. After a failure it returns NULL. */
    const assay_module *(*load)(const char *path, char *message, size_t message_size);
    /* For workers: the interpreter must know of a fork, and cannot be wound up from a callback. */
    pid_t (*fork)(void);
    void (*exit)(int status);
} python_host;

void python_set_host(const python_host *host);

/* NULL outside Python. */
const python_host *python_current(void);

/* True unless ASSAY_PYTHON_PEERS is 0. */
bool python_has_peers(void);

bool python_is_source(const char *path);

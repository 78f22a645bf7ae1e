#pragma once

#include "plan/invocation.h"

/* The shell command for the process that a tool watches, with this command's plug-ins and GPU. The
 * caller frees it. */
char *serve_command(const invocation *asked);

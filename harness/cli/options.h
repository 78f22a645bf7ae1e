/* How commands begin: with their options, and if they call variants their GPU and plug-ins. */
#pragma once

#include "cli/commands.h"
#include "device/machine.h"
#include "plan/invocation.h"
#include "support/memory.h"

#include <argp.h>

/* clang-format off */
#define DEVICE_OPTION {"device", .arg = "N", .doc = "use the GPU with this number, from 0"}
#define PLUGIN_OPTION \
    {"plugin", .arg = "[LABEL=]FILE", .doc = "load variants or problems from a module or its source"}, \
    {"flags", .arg = "FLAGS", .doc = "for the compiler of the --plugin before it, or if none is, of all"}
#define REQUIRE_GPU_OPTION {"require-gpu", .doc = "fail rather than skip if there is no GPU"}
/* clang-format on */

typedef bool command_body(invocation *asked, failure *why);

/* The parser needs no function, and its options a key only for a short form. Bad options and --help
 * end the program. */
invocation invocation_parse(struct argp parser, int argc, char **argv);
void invocation_free(invocation *asked);

/* Parses, chooses the GPU, fills the catalog, and then runs the body. */
bool command_main(struct argp parser, int argc, char **argv, command_body *body, failure *why);

/* Fails if --device or --require-gpu was given and that GPU cannot be used. `here` is NULL for a
 * command with no worker, which may start CUDA itself. */
bool require_gpu(const invocation *asked, const machine *here, failure *why);

/* Adds --plugin and --device as they were given, as by extend_text. */
char *with_common_options(char *line, const invocation *asked);

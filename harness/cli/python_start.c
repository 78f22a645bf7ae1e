#include "cli/python_start.h"

#include "cli/commands.h"
#include "support/affinity.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/python.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static bool has_python_plugin(const invocation *asked)
{
    for (const given_option *option = asked->options; option->name; option++) {
        if (strcmp(option->name, "plugin") == 0 && python_is_source(option->value)) {
            return true;
        }
    }
    return false;
}

bool python_start_if_wanted(const invocation *asked, failure *why)
{
    char *named = getenv("ASSAY_PYTHON");
    const bool is_named = named && *named;
    if (python_current() || !((is_named && python_has_peers()) || has_python_plugin(asked))) {
        return true;
    }
    AUTO_FREE char *script = installed_path("lib/assay/python/main.py");
    if (access(script, R_OK) != 0) {
        return fail(why, EXIT_MACHINE_LACKS,
                    "this assay was built without Python, so it has no %s; see python3-dev",
                    script);
    }
    /* Workers end without flushing Python's streams, so those are unbuffered. */
    char *const start[] = {is_named ? named : "python3", "-u", script};
    const size_t start_count = sizeof start / sizeof *start;
    size_t count = 0;
    while (command_line[count]) {
        count++;
    }
    AUTO_FREE char **words = allocate(start_count + count + 1, sizeof *words);
    memcpy(words, start, sizeof start);
    memcpy(words + start_count, command_line, count * sizeof *words);
    affinity_unpin();
    execvp(words[0], words);
    return fail(why, EXIT_MACHINE_LACKS, "cannot start %s: %s; ASSAY_PYTHON names the interpreter",
                words[0], strerror(errno));
}

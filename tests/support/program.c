#include "support/testing.h"

#include "support/memory.h"

#include <stdlib.h>
#include <sys/wait.h>

printed run_assay(int status, const char *arguments)
{
    static char *out;
    static char *err;
    char *command = format_text("{ \"$ASSAY\" %s; } >stdout 2>stderr", arguments);
    const int ended = system(command);
    free(command);
    free(out);
    free(err);
    out = read_text("stdout");
    err = read_text("stderr");
    if (!WIFEXITED(ended) || WEXITSTATUS(ended) != status || strstr(err, "Sanitizer")) {
        fail_msg("assay %s: expected exit status %d, found %d\n%s%s", arguments, status,
                 WEXITSTATUS(ended), out, err);
    }
    return (printed){out, err};
}

void run_shell(const char *command)
{
    if (system(command) != 0) {
        fail_msg("this failed: %s", command);
    }
}

#include "report/gnuplot.h"

#include "support/memory.h"
#include "support/paths.h"

#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* gnuplot expands backslash escapes in data, and does not understand CSV's doubled quotes. */
void gnuplot_field(FILE *data, const char *text, char end)
{
    for (; *text; text++) {
        if (strchr("\\\",", *text)) {
            fprintf(data, "\\%04o", (unsigned)*text);
        } else {
            fputc(*text, data);
        }
    }
    fputc(end, data);
}

static bool run(char *const *command, FILE *input, failure *why)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    pid_t child;
    const int error = posix_spawnp(&child, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error) {
        return fail(why, EXIT_MACHINE_LACKS,
                    "cannot run gnuplot (%s); figures need the package gnuplot-nox",
                    strerror(error));
    }
    int status;
    if (waitpid(child, &status, 0) < 0) {
        return fail_errno(why, command[0]);
    }
    return status == 0 || fail(why, EXIT_MACHINE_LACKS, "gnuplot failed; its message is above");
}

bool gnuplot_run(const char *kind, FILE *data, const char *output, failure *why)
{
    if (fflush(data) != 0 || ferror(data)) {
        return fail_errno(why, "temporary file");
    }
    char *folder = installed_path("share/assay/plot");
    char *script = format_text("%s/%s.gp", folder, kind);
    /* With "./" in front, a name cannot pass for one of gnuplot's options. */
    char *target = format_text("%s%s", *output == '/' ? "" : "./", output);
    char *const command[] = {"gnuplot", "--default-settings", "-c", script, "/dev/stdin", target,
                             NULL};
    const bool ok = run(command, data, why) || fail_at(why, "%s", output);
    free(target);
    free(script);
    free(folder);
    return ok;
}

#include "support/reports.h"

#include "report/report.h"
#include "support/memory.h"
#include "support/paths.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void write_folder(const char *folder, const char *csv)
{
    failure why;
    assert_true(make_folder(folder, &why));
    write_file(folder, "manifest.json", MANIFEST);
    write_file(folder, "p.csv", csv);
    write_file(folder, "p.samples.csv", "\"never read");
}

/* Returns the exit status, or -1 if the program is missing. */
static int run_program(char *const *command)
{
    pid_t child;
    int status;
    if (posix_spawnp(&child, command[0], NULL, NULL, command, environ) != 0) {
        return -1;
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128;
}

void need_gnuplot(void)
{
    if (run_program((char *[]){"gnuplot", "/dev/null", NULL}) < 0) {
        skip_for_lack_of("gnuplot");
    }
}

int run_script(const char *name, char *csv, char *output, char *const arguments[3])
{
    char *folder = installed_path("share/assay/plot");
    char *script = format_text("%s/%s.gp", folder, name);
    const int status = run_program((char *[]){"gnuplot", "-c", script, csv, output, arguments[0],
                                              arguments[1], arguments[2], NULL});
    free(script);
    free(folder);
    return status;
}

failure report(char *const *folders, size_t count)
{
    fflush(stdout);
    const int saved = dup(STDOUT_FILENO);
    const int file = creat("printed", 0666);
    dup2(file, STDOUT_FILENO);
    close(file);
    failure why = {0};
    const bool ok = report_write(folders, count, REPORT_USUAL, &why);
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    assert_int_equal(ok, why.status == EXIT_FINE);
    return why;
}

failure report_without_gnuplot(char *folder)
{
    char *path = format_text("%s", getenv("PATH"));
    setenv("PATH", "empty", 1);
    const failure why = report(&folder, 1);
    setenv("PATH", path, 1);
    free(path);
    return why;
}

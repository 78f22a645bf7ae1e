#include "support/testing.h"

#include "support/memory.h"
#include "support/paths.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char scratch[] = "/tmp/assay-test-XXXXXX";

static void export_path(const char *name, const char *relative)
{
    char *path = installed_path(relative);
    setenv(name, path, 1);
    free(path);
}

int enter_scratch(void **state)
{
    (void)state;
    export_path("ASSAY", "bin/assay");
    export_path("PLUGINS", "lib/tests");
    export_path("SOURCES", "lib/tests/sources");
    return mkdtemp(scratch) && setenv("XDG_CACHE_HOME", scratch, 1) == 0 ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int leave_scratch(void **state)
{
    (void)state;
    return nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

char *read_text(const char *path)
{
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    fseek(file, 0, SEEK_END);
    const size_t length = (size_t)ftell(file);
    char *text = allocate(length + 1, 1);
    rewind(file);
    assert_int_equal(fread(text, 1, length, file), length);
    fclose(file);
    return text;
}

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

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part)) {
        fail_msg("expected '%s' in:\n%s", part, text);
    }
}

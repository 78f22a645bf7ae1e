#include "support/testing.h"

#include "support/memory.h"
#include "support/paths.h"

#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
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

int enter_empty_folder(void **state)
{
    (void)state;
    char name[] = "XXXXXX";
    return mkdtemp(name) ? chdir(name) : -1;
}

int leave_folder(void **state)
{
    (void)state;
    return chdir("..");
}

void write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

void write_file(const char *folder, const char *name, const char *text)
{
    char *path = format_text("%s/%s", folder, name);
    write_text(path, text);
    free(path);
}

char *read_text(const char *path)
{
    char *text = file_contents(path, &(size_t){0});
    assert_non_null(text);
    return text;
}

const char *contents(const char *path)
{
    static char *text;
    free(text);
    text = read_text(path);
    return text;
}

size_t count_files(const char *pattern)
{
    glob_t found = {0};
    const size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

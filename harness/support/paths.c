#include "support/paths.h"

#include "support/memory.h"
#include "support/python.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *program_path(void)
{
    return python_current() ? python_current()->program : "/proc/self/exe";
}

char *installed_path(const char *relative)
{
    char program[PATH_MAX] = "";
    const bool found = realpath(program_path(), program);
    return format_text("%s/%s", found ? dirname(dirname(program)) : ".", relative);
}

char *path_folder(const char *path)
{
    AUTO_FREE char *copy = format_text("%s", path);
    return format_text("%s", dirname(copy));
}

bool make_parent_folder(const char *path, failure *why)
{
    AUTO_FREE char *folder = path_folder(path);
    return make_folder(folder, why);
}

bool make_folder(const char *path, failure *why)
{
    if (mkdir(path, 0777) == 0 || errno == EEXIST) {
        return true;
    }
    if (errno != ENOENT || !*path) {
        return fail_errno(why, path);
    }
    return make_parent_folder(path, why) &&
           (mkdir(path, 0777) == 0 || errno == EEXIST || fail_errno(why, path));
}

char *new_numbered_folder(const char *parent, const char *problem, const char *variant,
                          failure *why)
{
    for (int number = 1;; number++) {
        char *path = format_text("%s%s/%s.%s.%d", *parent == '-' ? "./" : "", parent, problem,
                                 variant, number);
        if (mkdir(path, 0777) == 0) {
            return path;
        }
        const bool taken = errno == EEXIST || fail_errno(why, path);
        free(path);
        if (!taken) {
            return NULL;
        }
    }
}

char *path_absolute(const char *path)
{
    AUTO_FREE char *here = getcwd(NULL, 0);
    AUTO_FREE char *joined = format_text("%s/%s", *path == '/' || !here ? "" : here, path);
    char *whole = allocate(1, 1);
    for (char *rest = joined; rest;) {
        const char *part = strsep(&rest, "/");
        char *last = strrchr(whole, '/');
        if (strcmp(part, "..") == 0) {
            *(last ? last : whole) = '\0';
        } else if (*part && strcmp(part, ".") != 0) {
            whole = extend_text(whole, "/%s", part);
        }
    }
    return whole;
}

char *file_contents(const char *path, size_t *length)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        return NULL;
    }
    struct stat status = {0};
    fstat(fileno(file), &status);
    char *contents = allocate((size_t)status.st_size + 1, 1);
    *length = fread(contents, 1, (size_t)status.st_size, file);
    if (ferror(file)) {
        free(contents);
        contents = NULL;
    }
    fclose(file);
    return contents;
}

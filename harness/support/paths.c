#include "support/paths.h"

#include "support/memory.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

const char *program_path(void)
{
    return "/proc/self/exe";
}

char *installed_path(const char *relative)
{
    char program[PATH_MAX] = "";
    const bool found = realpath(program_path(), program);
    return format_text("%s/%s", found ? dirname(dirname(program)) : ".", relative);
}

bool make_folder(const char *path, failure *why)
{
    if (mkdir(path, 0777) == 0 || errno == EEXIST) {
        return true;
    }
    if (errno != ENOENT || !*path) {
        return fail_errno(why, path);
    }
    AUTO_FREE char *copy = format_text("%s", path);
    return make_folder(dirname(copy), why) &&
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

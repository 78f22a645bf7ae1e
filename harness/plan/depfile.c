#include "plan/depfile.h"

#include "support/memory.h"
#include "support/paths.h"

#include <string.h>

string_list depfile_read(const char *path)
{
    string_list files = {0};
    size_t length = 0;
    AUTO_FREE char *text = file_contents(path, &length);
    AUTO_FREE char *name = allocate(length + 1, 1);
    const char *colon = text ? strchr(text, ':') : NULL;
    size_t used = 0;
    for (const char *c = colon ? colon + 1 : NULL; c && c <= text + length; c++) {
        const bool escapes =
            (*c == '\\' && (c[1] == ' ' || c[1] == '#')) || (*c == '$' && c[1] == '$');
        if (escapes) {
            name[used++] = *++c;
        } else if (!strchr(" \t\n", *c) && !(*c == '\\' && c[1] == '\n')) {
            name[used++] = *c;
        } else if (used > 0) {
            name[used] = '\0';
            strings_include(&files, name);
            used = 0;
        }
    }
    return files;
}

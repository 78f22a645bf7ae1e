#include "support/shell.h"

#include "support/memory.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

char *shell_quoted(const char *text)
{
    static const char apostrophe[] = "'\\''";
    char *quoted = allocate(strlen(text) + 1, sizeof apostrophe);
    char *to = stpcpy(quoted, "'");
    for (; *text; text++) {
        to = *text == '\'' ? stpcpy(to, apostrophe) : mempcpy(to, text, 1);
    }
    *to = '\'';
    return quoted;
}

char *shell_word(const char *text)
{
    bool plain = *text;
    for (const char *c = text; *c; c++) {
        plain &= isalnum((unsigned char)*c) || strchr("_-+./", *c);
    }
    return plain ? format_text("%s", text) : shell_quoted(text);
}

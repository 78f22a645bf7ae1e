#include "formats/notice.h"

#include "support/failure.h"
#include "support/memory.h"

#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static int compare_texts(const void *a, const void *b)
{
    return strcmp(a, b);
}

void notice(const char *format, ...)
{
    static void *printed;
    char line[2 * sizeof((failure){0}.message)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (!tfind(line, &printed, compare_texts)) {
        fprintf(stderr, "%s\n", line);
        tsearch(format_text("%s", line), &printed, compare_texts);
    }
}

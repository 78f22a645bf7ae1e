#include "support/memory.h"

#include "support/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *require(void *block)
{
    if (!block) {
        fputs("assay: out of memory\n", stderr);
        exit(EXIT_MACHINE_LACKS);
    }
    return block;
}

void free_pointee(const void *address_of_pointer)
{
    void *pointer = NULL;
    memcpy(&pointer, address_of_pointer, sizeof pointer);
    free(pointer);
}

void *allocate(size_t count, size_t item_size)
{
    return require(calloc(count ? count : 1, item_size ? item_size : 1));
}

void *grow(void *items, size_t count, size_t item_size)
{
    /* The capacity is the power of two at or above the count. */
    const bool full = (count & (count - 1)) == 0;
    return full ? require(reallocarray(items, count ? 2 * count : 1, item_size)) : items;
}

static __attribute__((format(printf, 1, 0))) char *format_list(const char *format,
                                                               va_list arguments)
{
    char *text = NULL;
    const int length = vasprintf(&text, format, arguments);
    return require(length < 0 ? NULL : text);
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

char *extend_text(char *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *more = format_list(format, arguments);
    va_end(arguments);
    char *longer = format_text("%s%s", text, more);
    free(more);
    free(text);
    return longer;
}

char *append_texts(char *text, ...)
{
    size_t length = text ? strlen(text) : 0;
    va_list parts;
    va_start(parts, text);
    for (const char *part; (part = va_arg(parts, const char *));) {
        text = require(realloc(text, length + strlen(part) + 1));
        length = (size_t)(stpcpy(text + length, part) - text);
    }
    va_end(parts);
    return require(text);
}

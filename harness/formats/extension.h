/* What a file's name says of its format. Names compare in any letter case. */
#pragma once

#include <stdbool.h>
#include <string.h>
#include <strings.h>

static inline bool ends_in(const char *path, size_t length, const char *extension)
{
    const size_t tail = strlen(extension);
    return length >= tail && strncasecmp(path + length - tail, extension, tail) == 0;
}

static inline bool is_gzip_name(const char *path)
{
    return ends_in(path, strlen(path), ".gz");
}

/* Whether the name ends in the extension, with or without ".gz" after it. */
static inline bool has_format(const char *path, const char *extension)
{
    return ends_in(path, strlen(path) - (is_gzip_name(path) ? strlen(".gz") : 0), extension);
}

/* What a file's name says of its format. */
#pragma once

#include <stdbool.h>
#include <string.h>
#include <strings.h>

/* Compares in any letter case. */
static inline bool has_extension(const char *path, const char *extension)
{
    const size_t length = strlen(path);
    const size_t tail = strlen(extension);
    return length >= tail && strcasecmp(path + length - tail, extension) == 0;
}

#pragma once

#include <stddef.h>

/* From a file such as /proc/cpuinfo. Leaves `name` empty if that has none. */
void cpu_name_read(char *name, size_t size, const char *path);

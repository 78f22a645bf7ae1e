/* The rule for make in which a compiler lists the files that it has read. */
#pragma once

#include "support/string_list.h"

/* The rule's prerequisites, each once; none if the file cannot be read. */
string_list depfile_read(const char *path);

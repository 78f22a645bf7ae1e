#pragma once

#include "support/failure.h"

/* Continues a CRC-32, which starts as 0, over a file's bytes. */
bool checksum_add_file(unsigned long *checksum, const char *path, failure *why);

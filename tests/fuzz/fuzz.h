/* What the fuzz targets share. scripts/fuzz.sh builds and runs them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* libFuzzer calls this in each target. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Saves the bytes under this name in the current folder, and returns the name. */
const char *fuzz_save(const char *name, const uint8_t *data, size_t size);

/* Reads the address, shape and strides of a NumPy array or of a DLPack capsule. */
#pragma once

#include "module.h"

#include <stdbool.h>
#include <stdint.h>

enum { MAX_AXES = 64 }; /* NumPy's limit */

/* The axes run from the last to the first. There are at least two; any added have length 1. */
typedef struct {
    uint8_t *data;
    int64_t item_bytes;
    int axis_count;
    struct {
        int64_t length, stride; /* in items, and in bytes */
    } axes[MAX_AXES];
} array;

/* The memory stays valid for as long as `source` lives. Sets an exception on failure. */
bool array_read(array *a, PyObject *source);

/* The same operations on host memory and on the GPU's, for code that serves both. */
#pragma once

#include <assay/plugin.h>

typedef struct {
    void *(*allocate)(size_t bytes);
    void (*free)(void *data, size_t bytes);
    void (*copy)(void *to, const void *from, size_t bytes);
    void (*download)(void *to, const void *from, size_t bytes); /* has ended on return */
    bool (*equal)(const void *a, const void *b, size_t bytes);
} memory_operations;

/* Indexed by ASSAY_MEMORY_HOST or ASSAY_MEMORY_CUDA. */
enum { MEMORIES = 2 };
extern const memory_operations memories[MEMORIES];

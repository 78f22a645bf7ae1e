/* NumPy's .npz: a zip archive of .npy files. */
#pragma once

#include "formats/text_file.h"

typedef struct {
    text_file *members; /* each one's path is its name without .npy */
    size_t count;
} npz_archive;

/* Unpacks the whole file. Close the archive whether or not this succeeds. */
bool npz_archive_open(npz_archive *out, text_file *file, failure *why);

/* NULL if there is none of that name. */
text_file *npz_archive_find(const npz_archive *archive, const char *name);

void npz_archive_close(npz_archive *archive);

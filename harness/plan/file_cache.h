/* The users' files that a plan names. Only their shapes and checksums are kept, so a suite may name
 * more data than memory holds. */
#pragma once

#include "formats/array_file.h"
#include "plan/case.h"

typedef struct {
    array_file file; /* it owns the path */
    unsigned long checksum;
    assay_shape *shapes;
    size_t shape_count;
    unsigned polynomial; /* of GF(256), if the file names one */
} cached_file;

typedef struct {
    cached_file *files;
    size_t count;
} file_cache;

/* One file for each of the settings' input keys. It points into the cache. */
typedef struct {
    case_input input;
    /* Each shape of the first file makes a case, once it is put in `input.shapes[first]`. */
    int first;
    const assay_shape *shapes;
    size_t shape_count;
} file_choice;

/* In how many ways the settings' files combine; 0 if they name none. */
double file_cache_combinations(const settings *args);

/* Takes combination `index` for the arrays of a partial case, and reads any new files. */
bool file_cache_choose(file_choice *out, file_cache *cache, const problem_case *partial,
                       const settings *args, size_t index, failure *why);

void file_cache_free(file_cache *cache);

/* Fails if a file of the case is no longer what it was when the plan was made. */
bool file_cache_check_unchanged(const case_input *input, failure *why);

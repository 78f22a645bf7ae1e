/* What the files of the problem `lyra2` share. */
#pragma once

#include "reference/lyra2.h"

#include <assay/lyra2.h>
#include <assay/plugin.h>

/* The arrays of a case, which hold bytes. */
enum {
    LYRA2_PASSWORDS, /* a row for each hash */
    LYRA2_SALTS,     /* unused for SALT_PASSWORD, and a single row for SALT_SHARED */
    LYRA2_DIGESTS,   /* a row for each hash */
};

/* The values of the axis `salt`. */
typedef enum { SALT_PASSWORD, SALT_OWN, SALT_SHARED } lyra2_salting;

enum { LYRA2_CELL_BYTES = 96 };

/* Rounds a second, for the reference on one core. */
#define REFERENCE_ROUND_RATE 6e7

extern const assay_family lyra2_families[];
extern const assay_files lyra2_files;
extern const assay_variant lyra2_variants[];

ref_lyra2_shape lyra2_shape(const assay_case *test_case);

typedef struct {
    assay_strings passwords, salts;
} lyra2_inputs;

lyra2_inputs lyra2_inputs_of(const assay_case *test_case, const assay_array *arrays);

static inline const uint8_t *lyra2_string(assay_strings strings, int64_t index)
{
    return (const uint8_t *)strings.data + index * strings.stride;
}

/* How many inputs come before they start to repeat, as far as the family says. */
int64_t lyra2_period(const assay_case *test_case);

const char *lyra2_generate(const assay_case *test_case, const assay_array *arrays, void **state);
void lyra2_check(const assay_case *test_case, const assay_array *before, const assay_array *after,
                 void **state, assay_verdict *verdict);
void lyra2_release(void *state);

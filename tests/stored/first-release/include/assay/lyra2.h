/* Lyra2 as the Lyra2RE proofs of work use it, over a batch of inputs.
 *
 * This is not the final design of the Password Hashing Competition, and is not for storing
 * passwords: its memory accesses depend on the input, and the workspace is not wiped.
 */
#pragma once

#include <assay/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    ASSAY_LYRA2_V1 = 1, /* Lyra2RE, with time 1 and 8 × 8 cells */
    ASSAY_LYRA2_V2 = 2, /* Lyra2REv2, with time 1 and 4 × 4 cells */
    ASSAY_LYRA2_V3 = 3, /* Lyra2REv3, likewise */
} assay_lyra2_version;

typedef struct {
    assay_lyra2_version version;
    int64_t time;   /* passes over the matrix: 1 or more */
    int64_t rows;   /* 3 or more */
    int64_t cols;   /* cells of 96 bytes in a row: 1 or more */
    int64_t length; /* of a digest, from 1 to 2³² - 1 bytes */
} assay_lyra2_parameters;

/* A view of a batch of byte strings that owns nothing. String i is the `length` bytes from
 * data + i * stride, at any alignment. With a stride of 0, all are the same string. `data` may be
 * NULL if the length is 0. */
typedef struct {
    const void *data;
    int64_t length, stride;
} assay_strings;

/* Writes the digest of each password with its salt, one after another with no gaps. Passwords and
 * salts may share memory with each other, but not with the digests.
 *
 * The function is defined only if the padded input fits the matrix. That takes 64 bytes, and 64
 * more (512 for version 1) for each whole 64 in password length + salt length + 48.
 *
 * A large batch is worked through in parts, so that the workspace stays within about 4 GiB, or one
 * matrix if that is more. */
ASSAY_API assay_status assay_lyra2(assay_context *context, void *digests, assay_strings passwords,
                                   assay_strings salts, int64_t batch,
                                   assay_lyra2_parameters parameters);

#ifdef __cplusplus
}
#endif

/* Lyra2's three proof-of-work versions, written to be read beside their definition. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int version; /* 1, 2 or 3 */
    uint64_t time, rows, cols;
    uint64_t password_bytes, salt_bytes, digest_bytes;
} ref_lyra2_shape;

/* The bytes of the matrix that absorbing the input spans. The function is defined only if the
 * matrix has that many, with 3 rows or more, and a time, columns and digest of 1 or more. */
uint64_t ref_lyra2_input_span(ref_lyra2_shape shape);

/* How many times one hash applies the round. */
double ref_lyra2_rounds(ref_lyra2_shape shape);

/* Returns false if there is no memory for the matrix. */
bool ref_lyra2(uint8_t *digest, const uint8_t *password, const uint8_t *salt,
               ref_lyra2_shape shape);

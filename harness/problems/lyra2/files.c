/* Digests of a user's passwords. Salts that have no file are random. */
#include "problems/common/axes.h"
#include "problems/lyra2/lyra2.h"
#include "support/random.h"

#include <inttypes.h>
#include <stdio.h>

static bool measure(const assay_case *test_case, const assay_shape *shapes, char *text)
{
    const assay_shape passwords = shapes[LYRA2_PASSWORDS];
    const assay_shape salts = shapes[LYRA2_SALTS];
    const bool own = axis_integer(test_case, "salt") == SALT_OWN;
    if (salts.given && salts.rows != (own ? passwords.rows : 1)) {
        return refuse_files(text, own ? "salt=own needs a salt for each password of a length"
                                      : "salt=shared needs one salt");
    }
    const int length = snprintf(text, ASSAY_NOTE_SIZE, "batch=%" PRId64 " input_bytes=%" PRId64,
                                passwords.rows, passwords.cols);
    if (salts.given) {
        snprintf(text + length, (size_t)(ASSAY_NOTE_SIZE - length), " salt_bytes=%" PRId64,
                 salts.cols);
    }
    return true;
}

static void complete(const assay_case *test_case, const assay_shape *shapes,
                     const assay_array *arrays)
{
    const assay_array *salts = &arrays[LYRA2_SALTS];
    if (salts->use && !shapes[LYRA2_SALTS].given) {
        random_bytes(salts->data, salts->rows * salts->stride,
                     random_word(test_case->seed, LYRA2_SALTS), 0);
    }
}

/* Every version reads a string's first byte. */
static void alter(const assay_case *test_case, const assay_array *arrays)
{
    (void)test_case;
    const assay_array *strings =
        &arrays[arrays[LYRA2_PASSWORDS].cols > 0 ? LYRA2_PASSWORDS : LYRA2_SALTS];
    for (int64_t i = 0; i < strings->rows && strings->cols > 0; i++) {
        ((uint8_t *)strings->data)[i * strings->stride] ^= 1;
    }
}

const assay_files lyra2_files = {sizeof(assay_files), ASSAY_FILE_STRINGS, measure,
                                 .complete = complete, .alter = alter};

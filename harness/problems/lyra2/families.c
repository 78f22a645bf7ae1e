#include "problems/common/axes.h"
#include "problems/lyra2/lyra2.h"
#include "support/random.h"

typedef struct {
    int64_t period; /* of the random strings; 0 if they never repeat */
    bool counted;   /* a password ends with its index */
} family_data;

/* A prime, so that no two lanes, threads or parts of a batch see the same run of inputs. */
enum { REPEAT_PERIOD = 251, NONCE_BYTES = 4 };

const assay_family lyra2_families[] = {
    FAMILY_WITH("random", "random bytes", .period = 0),
    FAMILY_WITH("nonces", "one random password, with a counter in its last 4 bytes", .period = 1,
                .counted = true),
    FAMILY_WITH("repeating",
                "251 random inputs over and over, so that every digest of any batch is compared",
                .period = REPEAT_PERIOD),
    {0},
};

int64_t lyra2_period(const assay_case *test_case)
{
    const int64_t batch = axis_integer(test_case, "batch");
    const family_data *how = test_case->family ? test_case->family->data : NULL;
    return how && !how->counted && how->period && how->period < batch ? how->period : batch;
}

static void fill(const assay_array *strings, family_data how, uint64_t key)
{
    enum { PARALLEL_MIN = 10000 }; /* fewer strings are not worth sharing among threads */
    const int64_t nonce_bytes = strings->cols < NONCE_BYTES ? strings->cols : NONCE_BYTES;
#pragma omp parallel for if (strings->rows > PARALLEL_MIN)
    for (int64_t i = 0; i < strings->rows; i++) {
        uint8_t *string = (uint8_t *)strings->data + i * strings->stride;
        random_bytes(string, strings->cols, key, how.period ? i % how.period : i);
        if (how.counted) {
            memcpy(string + strings->cols - nonce_bytes, &i, (size_t)nonce_bytes);
        }
    }
}

const char *lyra2_generate(const assay_case *test_case, const assay_array *arrays, void **state)
{
    (void)state;
    const family_data *how = test_case->family->data;
    fill(&arrays[LYRA2_PASSWORDS], *how, random_word(test_case->seed, LYRA2_PASSWORDS));
    fill(&arrays[LYRA2_SALTS], (family_data){how->period, false},
         random_word(test_case->seed, LYRA2_SALTS));
    return NULL;
}

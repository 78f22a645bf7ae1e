/* The error is the number of digests found wrong.
 *
 * Every digest is compared with the reference's where that is affordable. Otherwise a sample is,
 * and so is any digest that looks like one of a kernel's usual mistakes.
 */
#include "problems/common/batch.h"
#include "problems/lyra2/lyra2.h"
#include "support/memory.h"
#include "support/random.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Core-seconds for all digests, which covers 2²³ of the proof of work, and for a sample. */
static const double WHOLE_BUDGET = 16, SAMPLE_BUDGET = 1;

/* The first, the last, and four edges for each size of block that a batch can have. */
enum { MAX_EDGES = 2 + 4 * 31 };

/* This many equal bytes in a row come by chance at one place in 2²⁴. */
enum { SUSPECT_RUN = 4 };

enum { SHOWN_BYTES = 32 };

typedef struct {
    ref_lyra2_shape shape;
    lyra2_inputs in;
    int64_t count;
    int64_t *sample;   /* the hashes that `expected` is for; NULL if they are the first `count` */
    uint8_t *expected; /* NULL if the reference ran out of memory */
} expected_answer;

typedef struct {
    const assay_array *digests;
    assay_verdict *verdict;
    int64_t first_wrong;
} comparison;

/* The edges come first, from the largest blocks down: each side of the end of the first block, and
 * of the start of the last. */
static int64_t *draw_sample(int64_t count, int64_t batch, uint64_t seed)
{
    int64_t *sample = allocate((size_t)count + MAX_EDGES, sizeof *sample);
    int64_t drawn = 0;
    sample[drawn++] = 0;
    sample[drawn++] = batch - 1;
    for (int64_t block = INT64_C(1) << 30; block > 1; block /= 2) {
        const int64_t edges[] = {block, (batch - 1) / block * block};
        for (int i = 0; block < batch && i < 2; i++) {
            sample[drawn++] = edges[i] - 1;
            sample[drawn++] = edges[i];
        }
    }
    for (; drawn < count; drawn++) {
        sample[drawn] = random_below(random_word(seed, LYRA2_DIGESTS), drawn, batch);
    }
    return sample;
}

static uint8_t *expected_at(const expected_answer *known, int64_t position)
{
    return known->expected + (size_t)position * known->shape.digest_bytes;
}

static bool hash_input(uint8_t *digest, const expected_answer *known, int64_t hash)
{
    return ref_lyra2(digest, lyra2_string(known->in.passwords, hash),
                     lyra2_string(known->in.salts, hash), known->shape);
}

static bool compute_expected(int64_t position, void *shared)
{
    const expected_answer *known = shared;
    return hash_input(expected_at(known, position), known,
                      known->sample ? known->sample[position] : position);
}

static expected_answer *compute_reference(const assay_case *test_case, const assay_array *arrays)
{
    expected_answer *known = allocate(1, sizeof *known);
    *known = (expected_answer){lyra2_shape(test_case), lyra2_inputs_of(test_case, arrays),
                               .count = lyra2_period(test_case)};
    const double seconds = ref_lyra2_rounds(known->shape) / REFERENCE_ROUND_RATE;
    if (known->count > 2 && seconds * (double)known->count > WHOLE_BUDGET) {
        known->count = (int64_t)fmax(2, SAMPLE_BUDGET / seconds);
        known->sample = draw_sample(known->count, arrays[LYRA2_DIGESTS].rows, test_case->seed);
    }
    known->expected = allocate((size_t)known->count, known->shape.digest_bytes);
    if (batch_visit(known->count, compute_expected, known) < known->count) {
        free(known->expected);
        known->expected = NULL;
    }
    return known;
}

static const uint8_t *found_at(const comparison *q, int64_t hash)
{
    return (const uint8_t *)q->digests->data + hash * q->digests->stride;
}

static void write_hex(char *text, const uint8_t *bytes, int64_t count)
{
    for (int64_t i = 0; i < count && i < SHOWN_BYTES; i++) {
        snprintf(text + 2 * i, 3, "%02x", bytes[i]);
    }
}

static void compare(comparison *q, int64_t hash, const uint8_t *expected)
{
    const uint8_t *found = found_at(q, hash);
    const int64_t length = q->digests->cols;
    if (memcmp(expected, found, (size_t)length) == 0) {
        return;
    }
    q->verdict->error++;
    if (hash >= q->first_wrong) {
        return;
    }
    q->first_wrong = hash;
    int64_t start = 0;
    while (expected[start] == found[start]) {
        start++;
    }
    start -= start % SHOWN_BYTES;
    char texts[2][2 * SHOWN_BYTES + 1];
    write_hex(texts[0], expected + start, length - start);
    write_hex(texts[1], found + start, length - start);
    snprintf(q->verdict->note, ASSAY_NOTE_SIZE,
             "digests[%" PRId64 "] from byte %" PRId64 ": expected %s, found %s", hash, start,
             texts[0], texts[1]);
}

static bool repeats_previous(assay_strings strings, int64_t hash)
{
    return memcmp(lyra2_string(strings, hash), lyra2_string(strings, hash - 1),
                  (size_t)strings.length) == 0;
}

/* Poison or zeros, or a neighbour's digest. Version 1 leaves most of a long input unread, so its
 * neighbours may well agree. */
static bool looks_wrong(const comparison *q, const expected_answer *known, int64_t hash)
{
    const int64_t length = q->digests->cols;
    const uint8_t *found = found_at(q, hash);
    const bool same_digest = memcmp(found, found_at(q, hash - 1), (size_t)length) == 0;
    if (repeats_previous(known->in.passwords, hash) && repeats_previous(known->in.salts, hash)) {
        return !same_digest;
    }
    int run = 1;
    for (int64_t i = 1; i < length && run < SUSPECT_RUN; i++) {
        run = found[i] == found[i - 1] ? run + 1 : 1;
    }
    return run == SUSPECT_RUN ||
           (same_digest && length >= SUSPECT_RUN && known->shape.version != ASSAY_LYRA2_V1);
}

/* The reference has the last word, so a digest that only looks wrong passes. */
static void screen(comparison *q, const expected_answer *known)
{
    AUTO_FREE uint8_t *expected = allocate(1, known->shape.digest_bytes);
    for (int64_t hash = 1; hash < q->digests->rows && q->verdict->error == 0; hash++) {
        if (looks_wrong(q, known, hash) && hash_input(expected, known, hash)) {
            compare(q, hash, expected);
        }
    }
}

void lyra2_check(const assay_case *test_case, const assay_array *before, const assay_array *after,
                 void **state, assay_verdict *verdict)
{
    if (!*state) {
        *state = compute_reference(test_case, before);
    }
    expected_answer *known = *state;
    known->in = lyra2_inputs_of(test_case, before);
    comparison q = {&after[LYRA2_DIGESTS], verdict, INT64_MAX};
    snprintf(verdict->check, sizeof verdict->check, "%s", known->sample ? "sample" : "reference");
    verdict->error = verdict->bound = 0;
    if (!known->expected) {
        verdict->error = NAN;
        snprintf(verdict->note, sizeof verdict->note, "no memory for the reference's matrix");
    } else if (known->sample) {
        for (int64_t i = 0; i < known->count; i++) {
            compare(&q, known->sample[i], expected_at(known, i));
        }
        screen(&q, known);
    } else {
        for (int64_t hash = 0; hash < q.digests->rows; hash++) {
            compare(&q, hash, expected_at(known, hash % known->count));
        }
    }
}

void lyra2_release(void *state)
{
    AUTO_FREE expected_answer *known = state;
    free(known->sample);
    free(known->expected);
}

/* The inputs of one case, and a place on each device to run variants on them and judge the result.
 *
 * There are two inputs with different contents, which take turns at the same addresses. Every
 * answer is judged, but cheaply: one that is bit for bit an answer already accepted needs only a
 * comparison, on the device where it lies.
 */
#pragma once

#include "engine/case.h"
#include "engine/image.h"

enum { INPUTS = 2, MEMORIES = 2, MAX_ACCEPTED = 4 };

typedef struct {
    uint8_t *outputs; /* the second half of an image */
    assay_verdict verdict;
} accepted_answer;

typedef struct {
    assay_case of;
    void *state; /* the problem's */
    uint8_t *pristine[MEMORIES];
    accepted_answer accepted[MEMORIES][MAX_ACCEPTED];
    int accepted_count[MEMORIES];
} bench_input;

typedef struct {
    const problem_case *of;
    image_map map;
    bench_input inputs[INPUTS];
    uint8_t *work[MEMORIES];
} bench;

/* The most host memory that a case needs, the problem's own reference included. */
double bench_host_bytes(const problem_case *of);

/* Generates or reads the inputs. Call bench_close whether or not this succeeds. */
bool bench_open(bench *b, const problem_case *of, failure *why);
void bench_close(bench *b);

/* Copies the inputs to the GPU, once, if the variant's arrays lie there. False if it has no room.
 */
bool bench_admit(bench *b, const assay_variant *variant);

/* Lays out a fresh copy of an input where the variant wants it, and gives its arrays. */
void bench_restore(bench *b, const assay_variant *variant, int input, bool warm,
                   assay_array *arrays);

/* Judges what a variant has left since bench_restore, by the bound for its role. */
assay_verdict bench_judge(bench *b, const assay_variant *variant, int input);

/* Copies the outputs that a variant has left into arrays on the host, which have their strides. */
void bench_fetch(const bench *b, assay_memory memory, const assay_array *to);

/* How long the inputs take to reach the GPU from ordinary host memory, and the outputs
 * to return. */
double bench_transfer_seconds(bench *b);

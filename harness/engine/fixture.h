/* The inputs of one case, and a place on each device to run variants on them and judge the result.
 *
 * There are two inputs with different contents, which variants get at the same addresses.
 */
#pragma once

#include "device/memories.h"
#include "engine/arena.h"
#include "plan/case.h"

enum { INPUTS = 2, MAX_ACCEPTED = 4 };

typedef struct {
    uint8_t *outputs; /* the second half of an arena */
    assay_verdict verdict;
} accepted_answer;

typedef struct {
    assay_case test_case;
    void *state; /* the problem's */
    uint8_t *pristine[MEMORIES];
    accepted_answer accepted[MEMORIES][MAX_ACCEPTED];
    int accepted_count[MEMORIES];
    bool shown_to_plugin;
} fixture_input;

/* Ways to spare work. Each leaves only one input. */
typedef struct {
    bool unchecked;
    /* If not NULL, the variant gets these arrays as they are, with no poison and no guard
     * zones. If the answer is checked, none may be changed in place. */
    const assay_array *borrowed;
    bool second_on_demand; /* by fixture_renew */
} fixture_mode;

typedef struct {
    const problem_case *test_case;
    fixture_mode mode;
    int input_count;
    bool gpu_lost; /* to this process, for good */
    arena_map map;
    fixture_input inputs[INPUTS];
    uint8_t *work[MEMORIES];
    int inputs_made;
    double input_seconds; /* on making those, and on checks that were more than a comparison */
} fixture;

/* The most host memory that a case needs, the problem's own reference included. */
double fixture_host_bytes(const problem_case *test_case);

/* The seed of one of a case's inputs, from the case's; and the other way round. */
uint64_t fixture_seed(uint64_t seed, int input);

/* Generates or reads the inputs. Call fixture_close whether or not this succeeds. */
bool fixture_open(fixture *f, const problem_case *test_case, failure *why);
bool fixture_open_as(fixture *f, const problem_case *test_case, fixture_mode mode, failure *why);
void fixture_close(fixture *f);

/* Makes the second input, in place of any there was, as the case with this seed would have it. */
bool fixture_renew(fixture *f, uint64_t seed, failure *why);

static inline double fixture_seconds_per_input(const fixture *f)
{
    return f->input_seconds / f->inputs_made;
}

/* Copies the inputs to the GPU, once, if the variant's arrays lie there. False if it is full. */
bool fixture_upload(fixture *f, const assay_variant *variant);

/* Lays out a fresh copy of an input where the variant wants it, and gives its arrays. */
void fixture_restore(fixture *f, const assay_variant *variant, int input, bool warm,
                     assay_array *arrays);

/* Judges what a variant has left since fixture_restore, by the bound for its role. */
assay_verdict fixture_check(fixture *f, const assay_variant *variant, int input);

/* Why the verdict that fixture_check has just given is not held against a peer or a reference, or
 * NULL. A write outside the outputs always is. */
const char *fixture_reason_to_skip(const fixture *f, const assay_variant *variant, int input,
                                   const assay_verdict *verdict);

/* Copies the outputs that a variant has left into arrays on the host, which have their strides. */
void fixture_fetch(const fixture *f, assay_memory memory, const assay_array *to);

/* How long the inputs take to reach the GPU from pageable memory, and the outputs to return. */
double fixture_transfer_seconds(fixture *f);

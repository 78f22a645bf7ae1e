/* What Lyra2's check sees of a wrong answer, when it compares every digest and when a sample. */
#include "support/testing.h"

#include "plan/case.h"
#include "problems/lyra2/lyra2.h"
#include "problems/problems.h"
#include "support/memory.h"

#include <stdlib.h>

enum { BYTES = 32 };

/* A user's batch of two passwords in turn, so that the right answer is cheap at any size. */
typedef struct {
    problem_case test_case;
    assay_array arrays[ASSAY_MAX_ARRAYS];
    uint8_t (*passwords)[BYTES], (*digests)[BYTES];
    void *known;
} answer;

static void make_answer(answer *a, const char *arguments)
{
    failure why;
    *a = (answer){0};
    assert_true(case_parse(&a->test_case, &lyra2_problem, NULL, arguments, &why));
    const assay_case view = case_view(&a->test_case);
    memcpy(a->arrays, a->test_case.layout.arrays, sizeof a->arrays);
    const size_t batch = (size_t)a->arrays[LYRA2_DIGESTS].rows;
    a->arrays[LYRA2_PASSWORDS].data = a->passwords = allocate(batch, BYTES);
    a->arrays[LYRA2_DIGESTS].data = a->digests = allocate(batch, BYTES);
    for (size_t i = 0; i < batch; i++) {
        a->passwords[i][0] = i % 2;
        if (i < 2) {
            ref_lyra2(a->digests[i], a->passwords[i], a->passwords[i], lyra2_shape(&view));
        } else {
            memcpy(a->digests[i], a->digests[i % 2], BYTES);
        }
    }
}

static void free_answer(answer *a)
{
    lyra2_release(a->known);
    free(a->passwords);
    free(a->digests);
}

/* The verdict on the answer with some bytes of one digest replaced. */
static assay_verdict judge_with(answer *a, int hash, int start, const void *bytes, size_t count)
{
    uint8_t right[BYTES];
    memcpy(right, a->digests[hash], BYTES);
    memcpy(a->digests[hash] + start, bytes, count);
    const assay_case view = case_view(&a->test_case);
    assay_verdict verdict = {.size = sizeof verdict};
    lyra2_check(&view, a->arrays, a->arrays, &a->known, &verdict);
    memcpy(a->digests[hash], right, BYTES);
    return verdict;
}

static assay_verdict judge_with_flip(answer *a, int hash)
{
    const uint8_t flipped = a->digests[hash][BYTES - 1] ^ 0x80;
    return judge_with(a, hash, BYTES - 1, &flipped, 1);
}

static void assert_caught(assay_verdict verdict, const char *place)
{
    assert_true(verdict.error > verdict.bound);
    assert_contains(verdict.note, place);
}

static void test_whole_comparison(void **state)
{
    (void)state;
    answer a;
    make_answer(&a, "batch=1000");
    const assay_verdict right = judge_with(&a, 0, 0, "", 0);
    assert_string_equal(right.check, "reference");
    assert_true(right.error == 0);
    assert_caught(judge_with_flip(&a, 777), "digests[777] from byte 0: expected ");
    free_answer(&a);
}

static void test_sample(void **state)
{
    (void)state;
    answer a;
    make_answer(&a, "batch=20000 rows=256 cols=128");
    /* This digest is not in the sample, so only the screen can find it out. */
    const assay_verdict missed = judge_with_flip(&a, 12345);
    assert_string_equal(missed.check, "sample");
    assert_true(missed.error == 0);
    assert_caught(judge_with(&a, 12345, 28, "\xAA\xAA\xAA\xAA", 4), "digests[12345]");
    assert_caught(judge_with(&a, 12345, 0, a.digests[12344], BYTES), "digests[12345]");

    assert_caught(judge_with_flip(&a, 0), "digests[0]");
    assert_caught(judge_with_flip(&a, 19999), "digests[19999]");
    assert_caught(judge_with_flip(&a, 127), "digests[127]");
    assert_caught(judge_with_flip(&a, 16384), "digests[16384]");
    assert_caught(judge_with_flip(&a, 20000 - 20000 % 128), "digests[19968]");
    free_answer(&a);
}

static void test_count_of_rounds(void **state)
{
    (void)state;
    assert_true(ref_lyra2_rounds((ref_lyra2_shape){3, 1, 4, 4, 32, 32, 32}) == 68);
    /* Six rows are filled, then rows 0 2 4 and 0 3 2 1 visited. One block goes in and two out. */
    assert_true(ref_lyra2_rounds((ref_lyra2_shape){2, 2, 6, 5, 0, 0, 97}) == 13 * 5 + 3 * 12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_whole_comparison),
        cmocka_unit_test(test_sample),
        cmocka_unit_test(test_count_of_rounds),
    };
    return RUN_TESTS(tests, NULL, NULL);
}

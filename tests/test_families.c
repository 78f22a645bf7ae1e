/* Stored rows name their inputs by case alone, so no family may ever change what it generates. */
#include "support/testing.h"

#include "engine/bench.h"
#include "problems/problems.h"

#include <omp.h>
#include <zlib.h>

/* The CRC-32 of both inputs, guard zones and all, as the first release made them. The shapes span
 * several tiles, down or across. */
static const struct {
    const char *problem, *words;
    unsigned long checksum;
} RELEASED[] = {
    {"gf2-mul", "m=3 k=5 n=600001 op=addmul pad=1 family=random seed=1", 0xbdc9b547},
    {"gf2-mul", "m=70001 k=9 n=3 family=sparse seed=2", 0x9bca0f2a},
    {"gf256-mul", "m=2 k=3 n=70001 family=ones seed=1", 0x9e434897},
    {"gf256-mul", "m=2 k=70001 n=3 op=mul-bt family=random seed=3", 0x7993af1c},
    {"gf2-rref", "m=9 n=600001 family=sparse seed=1", 0x298854fb},
    {"gf2-rref", "m=600 n=4500 batch=3 op=solve family=half-rank seed=1", 0x8d89293e},
    {"gf2-rref", "m=70001 n=9 family=full-rank seed=1", 0xb2afa3df},
    {"gf256-rref", "m=530 n=4100 family=random seed=1", 0x8185ebb5},
    {"gf256-rref", "n=100 batch=2 op=solve family=lights-out seed=1", 0x83513048},
    {"gf256-rref", "n=70 batch=3 op=inverse family=random seed=4", 0x00a3f14b},
};

static void test_inputs_are_as_released(void **state)
{
    (void)state;
    for (size_t i = 0; i < 2 * sizeof RELEASED / sizeof *RELEASED; i++) {
        omp_set_num_threads(i % 2 ? 3 : 1);
        problem_case test_case;
        bench inputs;
        failure why;
        assert_true(case_parse(&test_case, builtin_problem(RELEASED[i / 2].problem), NULL,
                               RELEASED[i / 2].words, &why));
        assert_true(bench_open(&inputs, &test_case, &why));
        unsigned long checksum = 0;
        for (const bench_input *input = inputs.inputs; input < inputs.inputs + INPUTS; input++) {
            checksum = crc32_z(checksum, input->pristine[ASSAY_MEMORY_HOST], inputs.map.bytes);
        }
        assert_int_equal(checksum, RELEASED[i / 2].checksum);
        bench_close(&inputs);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_inputs_are_as_released)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}

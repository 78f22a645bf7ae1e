/* Stored rows name their inputs by case alone, so no family may ever change what it generates. */
#include "support/testing.h"

#include "engine/fixture.h"
#include "problems/problems.h"

#include <omp.h>
#include <zlib.h>

/* The CRC-32 of both inputs, guard zones and all, as the family's first release made them. The
 * first ten shapes span several tiles, down or across. */
static const struct {
    const char *problem, *arguments;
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
    {"gf2-mul", "m=33 k=70 n=65 family=random seed=1", 0x6adb2ada},
    {"gf2-mul", "m=33 k=70 n=65 family=sparse seed=1", 0x89909314},
    {"gf2-mul", "m=33 k=70 n=65 family=ones seed=1", 0x76076b45},
    {"gf256-mul", "m=33 k=70 n=65 family=random seed=1", 0xe3178843},
    {"gf256-mul", "m=33 k=70 n=65 family=sparse seed=1", 0x8893157b},
    {"gf256-mul", "m=33 k=70 n=65 family=ones seed=1", 0x073a567a},
    {"gf2-rref", "n=64 family=random seed=1", 0xa1266b71},
    {"gf2-rref", "n=64 family=full-rank seed=1", 0xcf1e3496},
    {"gf2-rref", "n=64 family=corank-one seed=1", 0xfc89460f},
    {"gf2-rref", "n=64 family=half-rank seed=1", 0x7c33f3fd},
    {"gf2-rref", "n=64 family=sparse seed=1", 0x4e613337},
    {"gf2-rref", "n=64 family=last-rows seed=1", 0x39e86bf8},
    {"gf2-rref", "n=64 family=zero-columns seed=1", 0x8aa02921},
    {"gf2-rref", "n=64 family=repeated-rows seed=1", 0xd55c49e8},
    {"gf2-rref", "n=64 family=no-solution seed=1", 0x7c33f3fd},
    {"gf2-rref", "n=64 family=tall seed=1", 0x93e75ec3},
    {"gf2-rref", "n=64 family=wide seed=1", 0x911ad420},
    {"gf2-rref", "n=64 family=reed-muller seed=1", 0x9a76c997},
    {"gf2-rref", "n=64 family=lights-out seed=1", 0x795acd92},
    {"gf2-rref", "n=64 family=bicycle seed=1", 0x503cffdb},
    {"gf2-rref", "n=73 family=projective-plane seed=1", 0x59a17068},
    {"gf256-rref", "n=64 family=random seed=1", 0xf513c7de},
    {"gf256-rref", "n=64 family=full-rank seed=1", 0x38ba9708},
    {"gf256-rref", "n=64 family=corank-one seed=1", 0x6b41032b},
    {"gf256-rref", "n=64 family=half-rank seed=1", 0xa72f9f48},
    {"gf256-rref", "n=64 family=sparse seed=1", 0x728b0afb},
    {"gf256-rref", "n=64 family=last-rows seed=1", 0x0baa73bc},
    {"gf256-rref", "n=64 family=zero-columns seed=1", 0x08f17398},
    {"gf256-rref", "n=64 family=repeated-rows seed=1", 0x49374ca4},
    {"gf256-rref", "n=64 family=no-solution seed=1", 0xa72f9f48},
    {"gf256-rref", "n=64 family=tall seed=1", 0xebbf8415},
    {"gf256-rref", "n=64 family=wide seed=1", 0xb3be082f},
    {"gf256-rref", "n=64 family=reed-muller seed=1", 0xa8af04d0},
    {"gf256-rref", "n=64 family=lights-out seed=1", 0xe2ad2812},
    {"gf256-rref", "n=64 family=bicycle seed=1", 0xf42b3359},
    {"gf256-rref", "n=73 family=projective-plane seed=1", 0x9ff4ccfa},
    {"gf256-rref", "n=64 family=cauchy seed=1", 0xc09c25cd},
    {"tridiag-eig", "n=50 batch=4 family=random seed=1", 0x418c6cfb},
    {"tridiag-eig", "n=50 batch=4 type=f32 family=random seed=1", 0x6b5c2e23},
    {"tridiag-eig", "n=50 batch=4 family=toeplitz seed=1", 0x260dd494},
    {"tridiag-eig", "n=50 batch=4 type=f32 family=toeplitz seed=1", 0x21d50e57},
    {"tridiag-eig", "n=50 batch=4 family=clement seed=1", 0xbf1b73bc},
    {"tridiag-eig", "n=50 batch=4 type=f32 family=clement seed=1", 0xa8365e01},
    {"tridiag-eig", "n=50 batch=4 family=wilkinson seed=1", 0x91a4b1de},
    {"tridiag-eig", "n=50 batch=4 type=f32 family=wilkinson seed=1", 0x87447cc9},
    {"tridiag-eig", "n=50 batch=4 family=glued-wilkinson seed=1", 0xcee76c64},
    {"tridiag-eig", "n=50 batch=4 type=f32 family=glued-wilkinson seed=1", 0x538f4a00},
    {"tridiag-eig", "n=50 batch=4 family=graded seed=1", 0x6b21787e},
    {"tridiag-eig", "n=50 batch=4 type=f32 family=graded seed=1", 0x06a0bb97},
    {"tridiag-eig", "n=50 batch=4 family=clustered seed=1", 0xc224f483},
    {"tridiag-eig", "n=50 batch=4 type=f32 family=clustered seed=1", 0x3c3c0899},
    {"tridiag-eig", "n=50 batch=4 family=split seed=1", 0xbb9ff41d},
    {"tridiag-eig", "n=50 batch=4 type=f32 family=split seed=1", 0x03031357},
    {"tridiag-eig", "n=50 batch=4 family=near-overflow seed=1", 0x69bce407},
    {"tridiag-eig", "n=50 batch=4 type=f32 family=near-overflow seed=1", 0x2f7492b2},
    {"tridiag-eig", "n=50 batch=4 family=near-underflow seed=1", 0x4b3a1a59},
    {"tridiag-eig", "n=50 batch=4 type=f32 family=near-underflow seed=1", 0x95b904de},
    {"tridiag-eig", "n=50 batch=4 family=not-finite seed=1", 0x2cd3d4ce},
    {"tridiag-eig", "n=50 batch=4 type=f32 family=not-finite seed=1", 0xc5104823},
    {"det", "n=9 batch=7 family=random seed=1", 0x6f0f7a00},
    {"det", "n=9 batch=7 type=f32 family=random seed=1", 0x88a1c469},
    {"det", "n=9 batch=7 family=uniform seed=1", 0x92b34ce6},
    {"det", "n=9 batch=7 type=f32 family=uniform seed=1", 0xa7424fc1},
    {"det", "n=9 batch=7 family=orthogonal seed=1", 0x5f12a2a4},
    {"det", "n=9 batch=7 type=f32 family=orthogonal seed=1", 0x1a5b564f},
    {"det", "n=9 batch=7 family=conditioned seed=1", 0xdf5f26f3},
    {"det", "n=9 batch=7 type=f32 family=conditioned seed=1", 0x4316c95a},
    {"det", "n=9 batch=7 family=permutation seed=1", 0x12d99e70},
    {"det", "n=9 batch=7 type=f32 family=permutation seed=1", 0x17102f89},
    {"det", "n=9 batch=7 family=integers seed=1", 0x2b552284},
    {"det", "n=9 batch=7 type=f32 family=integers seed=1", 0x06af4ce5},
    {"det", "n=9 batch=7 family=hilbert seed=1", 0x9174304f},
    {"det", "n=9 batch=7 type=f32 family=hilbert seed=1", 0x806c5847},
    {"det", "n=9 batch=7 family=vandermonde seed=1", 0x928e2d30},
    {"det", "n=9 batch=7 type=f32 family=vandermonde seed=1", 0xf9086a72},
    {"det", "n=9 batch=7 family=singular seed=1", 0xbb1ea69d},
    {"det", "n=9 batch=7 type=f32 family=singular seed=1", 0xc3e524db},
    {"det", "n=9 batch=7 family=badly-scaled seed=1", 0x0d0f874a},
    {"det", "n=9 batch=7 type=f32 family=badly-scaled seed=1", 0x9b316ae5},
    {"det", "n=9 batch=7 family=scaled-rows seed=1", 0xa49849f5},
    {"det", "n=9 batch=7 type=f32 family=scaled-rows seed=1", 0xfe086643},
    {"det", "n=9 batch=7 family=subnormal seed=1", 0x01a77a28},
    {"det", "n=9 batch=7 type=f32 family=subnormal seed=1", 0x5cbcb26c},
    {"det", "n=9 batch=7 family=near-overflow seed=1", 0xf988bb9c},
    {"det", "n=9 batch=7 type=f32 family=near-overflow seed=1", 0x4a589877},
    {"det", "n=9 batch=7 family=not-finite seed=1", 0x8fc50ab9},
    {"det", "n=9 batch=7 type=f32 family=not-finite seed=1", 0x08730f23},
    {"det", "n=9 batch=7 family=scaled-sparse seed=1", 0x7ccb16e1},
    {"det", "n=9 batch=7 type=f32 family=scaled-sparse seed=1", 0xcbca8677},
    {"det", "n=9 batch=7 family=graded seed=1", 0x2ed0a27a},
    {"det", "n=9 batch=7 type=f32 family=graded seed=1", 0x5256095c},
    {"lyra2", "batch=300 salt=own family=random seed=1", 0xffd695c7},
    {"lyra2", "batch=300 salt=own family=nonces seed=1", 0x4b020def},
    {"lyra2", "batch=300 salt=own family=repeating seed=1", 0x4fdc803c},
};

static void test_inputs_are_as_released(void **state)
{
    (void)state;
    for (size_t i = 0; i < 2 * sizeof RELEASED / sizeof *RELEASED; i++) {
        omp_set_num_threads(i % 2 ? 3 : 1);
        problem_case test_case;
        fixture inputs;
        failure why;
        assert_true(case_parse(&test_case, builtin_problem(RELEASED[i / 2].problem), NULL,
                               RELEASED[i / 2].arguments, &why));
        assert_true(fixture_open(&inputs, &test_case, &why));
        unsigned long checksum = 0;
        for (const fixture_input *input = inputs.inputs; input < inputs.inputs + INPUTS; input++) {
            checksum = crc32_z(checksum, input->pristine[ASSAY_MEMORY_HOST], inputs.map.bytes);
        }
        if (checksum != RELEASED[i / 2].checksum) {
            fail_msg("%s %s now gives 0x%08lx", RELEASED[i / 2].problem, RELEASED[i / 2].arguments,
                     checksum);
        }
        fixture_close(&inputs);
    }
}

static bool is_pinned(const assay_problem *problem, const assay_family *family)
{
    for (size_t i = 0; i < sizeof RELEASED / sizeof *RELEASED; i++) {
        problem_case test_case;
        failure why;
        if (builtin_problem(RELEASED[i].problem) == problem &&
            case_parse(&test_case, problem, NULL, RELEASED[i].arguments, &why) &&
            test_case.family == family) {
            return true;
        }
    }
    return false;
}

static void test_every_family_is_pinned(void **state)
{
    (void)state;
    for (const assay_problem *const *problem = builtin_problems; *problem; problem++) {
        FOR_EACH (assay_family, family, (*problem)->families) {
            if (!is_pinned(*problem, family)) {
                fail_msg("%s family=%s needs a checksum in this test", (*problem)->name,
                         family->name);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_inputs_are_as_released),
                                       cmocka_unit_test(test_every_family_is_pinned)};
    return RUN_TESTS(tests, NULL, NULL);
}

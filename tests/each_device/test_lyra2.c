/* Lyra2: the known answers, and the calls that `assay verify` does not make, with every method of
 * the device under test. */
#include "support/operands.h"
#include "support/testing.h"

#include "device/gpu.h"
#include "formats/hex_lines.h"
#include "problems/lyra2/lyra2.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/random.h"

#include <stdlib.h>

enum { GUARD = 16, POISON = 0x5C, ALL_ON_GPU = 7 };

static const assay_lyra2_parameters PROOF_OF_WORK = {ASSAY_LYRA2_V3, 1, 4, 4, 32};

static assay_memory device;
static assay_context *context;

/* A call whose arrays are ranges of one block, so that it can be moved to the GPU whole. The
 * digests come last, between guards. */
typedef struct {
    assay_lyra2_parameters parameters;
    int64_t batch;
    assay_strings passwords, salts;
    uint8_t *block, *digests;
    size_t bytes;
} trial;

static int64_t span(assay_strings strings, int64_t batch)
{
    return batch * strings.stride + strings.length;
}

/* Each array starts `skew` bytes past a multiple of 16. The strings are random. */
static trial make_trial(assay_lyra2_parameters parameters, int64_t batch, assay_strings passwords,
                        assay_strings salts, int64_t skew)
{
    const int64_t salts_at = (span(passwords, batch) + 15) / 16 * 16 + skew;
    const int64_t digests_at = salts_at + (span(salts, batch) + 15) / 16 * 16 + GUARD;
    const size_t bytes = (size_t)(digests_at + batch * parameters.length + GUARD);
    uint8_t *block = allocate(bytes, 1);
    memset(block, POISON, bytes);
    random_bytes(block, digests_at - GUARD, bytes, 0);
    passwords.data = block + skew;
    salts.data = block + salts_at;
    return (trial){parameters, batch, passwords, salts, block, block + digests_at, bytes};
}

static void hash_by_reference(const trial *t)
{
    const ref_lyra2_shape shape = {(int)t->parameters.version,    (uint64_t)t->parameters.time,
                                   (uint64_t)t->parameters.rows,  (uint64_t)t->parameters.cols,
                                   (uint64_t)t->passwords.length, (uint64_t)t->salts.length,
                                   (uint64_t)t->parameters.length};
    for (int64_t i = 0; i < t->batch; i++) {
        assert_true(ref_lyra2(t->digests + i * t->parameters.length, lyra2_string(t->passwords, i),
                              lyra2_string(t->salts, i), shape));
    }
}

/* Bits 0, 1 and 2 of `on_gpu` put the passwords, salts and digests there. Returns a copy of the
 * block as the call left it. */
static uint8_t *hash_by_library(const trial *t, unsigned on_gpu, assay_status *status)
{
    uint8_t *copies[] = {allocate(t->bytes, 1), on_gpu ? gpu_allocate(t->bytes) : NULL};
    const ptrdiff_t digests_at = t->digests - t->block;
    memcpy(copies[0], t->block, t->bytes);
    memset(copies[0] + digests_at, POISON, (size_t)(t->batch * t->parameters.length));
    if (on_gpu) {
        gpu_copy(copies[1], copies[0], t->bytes);
        assert_null(gpu_wait());
    }
    assay_strings passwords = t->passwords;
    assay_strings salts = t->salts;
    passwords.data = copies[on_gpu & 1] + (lyra2_string(passwords, 0) - t->block);
    salts.data = copies[on_gpu >> 1 & 1] + (lyra2_string(salts, 0) - t->block);
    *status = assay_lyra2(context, copies[on_gpu >> 2] + digests_at, passwords, salts, t->batch,
                          t->parameters);
    if (on_gpu) {
        assert_null(gpu_wait());
        if (on_gpu >> 2) {
            gpu_copy(copies[0], copies[1], t->bytes);
        }
        gpu_free(copies[1]);
    }
    return copies[0];
}

/* The trial holds the right digests. Only the baseline may decline, and only what `is_usual` is
 * not. On the GPU the CPU's method is tried too, for its copies. */
static void assert_every_method(const trial *t, unsigned on_gpu, bool is_usual)
{
    const char *name = NULL;
    int tried = 0;
    for (size_t i = 0; (name = assay_method_name("lyra2", i)); i++) {
        const bool wanted = method_device(name) == device || strcmp(name, "cpu") == 0;
        if (!wanted || assay_method_check(context, "lyra2", name) != ASSAY_OK) {
            continue;
        }
        assay_context_set_method(context, name);
        assay_status status = ASSAY_OK;
        uint8_t *found = hash_by_library(t, device == ASSAY_MEMORY_CUDA ? on_gpu : 0, &status);
        const bool declined = status == ASSAY_UNAVAILABLE && strstr(name, "baseline") && !is_usual;
        if (!declined && (status != ASSAY_OK || memcmp(found, t->block, t->bytes) != 0)) {
            fail_msg("%s: version %d, time %d, %d × %d cells, a batch of %d: %s", name,
                     t->parameters.version, (int)t->parameters.time, (int)t->parameters.rows,
                     (int)t->parameters.cols, (int)t->batch,
                     status ? assay_context_message(context) : "wrong bytes");
        }
        free(found);
        tried += !declined && method_device(name) == device;
    }
    assert_true(tried > 0);
}

static void assert_like_reference(trial t, unsigned on_gpu, bool is_usual)
{
    hash_by_reference(&t);
    assert_every_method(&t, on_gpu, is_usual);
    free(t.block);
}

static void take_hex(hex_lines *to, char **line)
{
    failure why;
    const char *text = strsep(line, "\t");
    assert_true(hex_lines_add(to, (token){text, strlen(text)}, &why));
}

/* Alone, and as eleven copies, which fill a vector or a warp and start another. */
static void assert_known_answer(char *line)
{
    hex_lines hex = {0};
    assay_lyra2_parameters parameters = {.version =
                                             (assay_lyra2_version)(strsep(&line, "\t")[1] - '0')};
    take_hex(&hex, &line);
    take_hex(&hex, &line);
    int64_t *const numbers[] = {&parameters.time, &parameters.rows, &parameters.cols,
                                &parameters.length};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        *numbers[i] = strtol(strsep(&line, "\t"), NULL, 10);
    }
    take_hex(&hex, &line);
    assert_int_equal(hex.ends[2] - hex.ends[1], parameters.length);
    const assay_strings password = {.length = (int64_t)hex.ends[0]};
    const assay_strings salt = {.length = (int64_t)(hex.ends[1] - hex.ends[0])};
    const bool is_usual = parameters.time == 1 && parameters.rows == 4 && parameters.cols == 4 &&
                          parameters.length == 32 && password.length == 32 && salt.length == 32;
    for (int64_t batch = 1; batch <= 11; batch += 10) {
        const trial t = make_trial(parameters, batch, password, salt, 0);
        memcpy((void *)t.passwords.data, hex.bytes, (size_t)password.length);
        memcpy((void *)t.salts.data, hex.bytes + hex.ends[0], (size_t)salt.length);
        hash_by_reference(&t);
        assert_memory_equal(t.digests, hex.bytes + hex.ends[1], (size_t)parameters.length);
        assert_every_method(&t, ALL_ON_GPU, is_usual);
        free(t.block);
    }
    hex_lines_free(&hex);
}

static void test_known_answers(void **state)
{
    (void)state;
    char *path = installed_path("share/assay/lyra2/vectors.tsv");
    char *text = read_text(path);
    char *rest = strchr(text, '\n') + 1;
    int count = 0;
    for (; *rest; count++) {
        assert_known_answer(strsep(&rest, "\n"));
    }
    assert_int_equal(count, 67);
    free(text);
    free(path);
}

/* Strides of 0, shorter than a string, and longer. */
static assay_strings random_strings(void)
{
    const int64_t length = below(4) ? below(100) : 0;
    return (assay_strings){NULL, length, below(4) ? below(2 * length + 2) : 0};
}

static void test_random_shapes(void **state)
{
    (void)state;
    start_drawing(6, device);
    for (int i = 0; i < 150; i++) {
        const assay_strings passwords = random_strings();
        const assay_strings salts = random_strings();
        assay_lyra2_parameters parameters = {(assay_lyra2_version)(1 + below(3)), 1 + below(3),
                                             3 + below(below(2) ? 2 : 20), 1 + below(6),
                                             1 + below(200)};
        const ref_lyra2_shape input = {(int)parameters.version,
                                       .password_bytes = (uint64_t)passwords.length,
                                       .salt_bytes = (uint64_t)salts.length};
        while (96 * parameters.rows * parameters.cols < (int64_t)ref_lyra2_input_span(input)) {
            parameters.cols++;
        }
        assay_context_set_threads(context, (int)below(4));
        assert_like_reference(make_trial(parameters, below(70), passwords, salts, below(16)),
                              (unsigned)below(8), false);
    }
}

/* The GPU's tuned path takes only what is aligned, and must leave the rest to the general one. */
static void test_proof_of_work_at_any_alignment(void **state)
{
    (void)state;
    const int64_t strides[] = {0, 32, 33, 40, 80};
    for (int64_t skew = 0; skew <= 8; skew += 4) {
        for (size_t i = 0; i < sizeof strides / sizeof *strides; i++) {
            const assay_strings spaced = {NULL, 32, strides[i]};
            const assay_strings packed = {NULL, 32, 32};
            const bool aligned = skew == 0 && strides[i] % 16 == 0;
            assert_like_reference(make_trial(PROOF_OF_WORK, 37, spaced, packed, skew), ALL_ON_GPU,
                                  aligned);
            assert_like_reference(make_trial(PROOF_OF_WORK, 37, packed, spaced, skew), ALL_ON_GPU,
                                  aligned);
        }
    }
}

/* The passwords span 70 MiB, of which 64 are copied at a time. They serve as the salts too. */
static void test_copies_in_parts(void **state)
{
    (void)state;
    if (device != ASSAY_MEMORY_CUDA) {
        skip();
    }
    trial t =
        make_trial(PROOF_OF_WORK, 70, (assay_strings){NULL, 32, 1 << 20}, (assay_strings){0}, 0);
    t.salts = t.passwords;
    hash_by_reference(&t);
    assert_every_method(&t, 0, true);
    assert_every_method(&t, ALL_ON_GPU, true);
    free(t.block);
}

static void assert_refused(assay_strings strings, int64_t batch, assay_lyra2_parameters parameters,
                           const char *cause)
{
    uint8_t digests[32] = {0};
    assert_int_equal(assay_lyra2(context, digests, strings, strings, batch, parameters),
                     ASSAY_BAD_ARGUMENT);
    assert_contains(assay_context_message(context), cause);
    assert_memory_equal(digests, (uint8_t[32]){0}, sizeof digests);
}

static void test_refusals(void **state)
{
    (void)state;
    const int64_t most = ASSAY_MAX_DIMENSION;
    const struct {
        assay_lyra2_parameters parameters;
        const char *cause;
    } cases[] = {
        {{0, 1, 4, 4, 32}, "the version is 0"},
        {{4, 1, 4, 4, 32}, "the version is 4"},
        {{3, 0, 4, 4, 32}, "the time is 0"},
        {{3, 1, 2, 4, 32}, "rows is 2"},
        {{3, 1, 4, 0, 32}, "columns is 0"},
        {{3, 1, 4, 4, 0}, "length is 0"},
        {{3, 1, 4, 4, INT64_C(1) << 32}, "length is 4294967296"},
        {{3, 1, most, most, 32}, "the matrix is larger than any memory"},
        {{1, 1, 5, 1, 32}, "need a matrix of 576 bytes, but 5 × 1 cells have 480"},
    };
    const uint8_t bytes[32] = {1};
    assay_context_set_method(context, device == ASSAY_MEMORY_CUDA ? "cuda" : "cpu");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_refused((assay_strings){bytes, 32, 0}, 1, cases[i].parameters, cases[i].cause);
    }
    assert_refused((assay_strings){bytes, 32, 0}, -1, PROOF_OF_WORK, "the batch is -1");
    assert_refused((assay_strings){bytes, -1, 0}, 1, PROOF_OF_WORK, "length is -1");
    assert_refused((assay_strings){bytes, 32, -32}, 1, PROOF_OF_WORK, "stride is -32");
    assert_refused((assay_strings){bytes, 32, most}, most, PROOF_OF_WORK, "larger than any memory");
    assert_refused((assay_strings){NULL, 32, 0}, 1, PROOF_OF_WORK, "NULL");
    const assay_strings none = {NULL, 32, 32};
    assert_int_equal(assay_lyra2(context, NULL, none, none, 0, PROOF_OF_WORK), ASSAY_OK);
}

int main(int argc, char **argv)
{
    device = device_under_test(argc, argv);
    context = assay_context_create();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_known_answers),
        cmocka_unit_test(test_random_shapes),
        cmocka_unit_test(test_proof_of_work_at_any_alignment),
        cmocka_unit_test(test_copies_in_parts),
        cmocka_unit_test(test_refusals),
    };
    const int status = RUN_TESTS(tests, NULL, NULL);
    assay_context_destroy(context);
    return status;
}

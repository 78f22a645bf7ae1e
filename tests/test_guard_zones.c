/* A write outside the outputs is noticed, wherever it falls. */
#include "support/testing.h"

#include "engine/arena.h"
#include "support/memory.h"

#include <stdlib.h>

/* Flipping any one bit is noticed, unless it is an entry of the output. */
static void test_every_bit_is_guarded(void **state)
{
    (void)state;
    const assay_layout layout = {.arrays = {{"out", ASSAY_OUTPUT, 1, 3, 13, .stride = 8},
                                            {"in", ASSAY_INPUT, 8, 2, 5, .stride = 6}}};
    const arena_map map = arena_map_of(&layout);
    uint8_t *before = allocate(map.bytes, 1);
    arena_poison(&map, before, 0);
    uint8_t *after = memcpy(allocate(map.bytes, 1), before, map.bytes);
    char note[ASSAY_NOTE_SIZE];
    int unnoticed = 0;
    for (size_t byte = 0; byte < map.bytes; byte++) {
        const size_t offset = byte - map.offsets[0];
        for (size_t bit = offset < 32 ? 0 : byte % 8; bit < 8; bit += offset < 32 ? 1 : 8) {
            after[byte] ^= (uint8_t)(1 << bit);
            const bool intact = arena_is_intact(&map, before, after, false, note);
            assert_int_equal(intact, offset < 24 && offset % 8 * 8 + bit < 13);
            unnoticed += intact;
            after[byte] = before[byte];
        }
    }
    assert_int_equal(unnoticed, 3 * 13);
    free(before);
    free(after);
}

/* The zones beside long rows are filled and compared in parts. */
static void test_long_zones_are_guarded(void **state)
{
    (void)state;
    enum { ROW = 1500001, STEP = 1 << 18 };
    const assay_layout layout = {.arrays = {{"out", ASSAY_OUTPUT, 8, 1, ROW, .stride = ROW}}};
    const arena_map map = arena_map_of(&layout);
    uint8_t *before = allocate(map.bytes, 1);
    uint8_t *after = allocate(map.bytes, 1);
    arena_poison(&map, before, 0);
    arena_poison(&map, after, 1);
    size_t alike = 0;
    for (size_t byte = 0; byte < map.bytes; byte++) {
        alike += before[byte] == after[byte];
    }
    assert_int_equal(alike, 0);
    memcpy(after, before, map.bytes);
    char note[ASSAY_NOTE_SIZE];
    for (size_t byte = 0; byte < map.bytes; byte += byte % STEP ? 1 : STEP - 1) {
        after[byte] ^= 1;
        assert_int_equal(arena_is_intact(&map, before, after, false, note),
                         byte - map.offsets[0] < ROW);
        after[byte] ^= 1;
    }
    free(before);
    free(after);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_bit_is_guarded),
        cmocka_unit_test(test_long_zones_are_guarded),
    };
    return RUN_TESTS(tests, NULL, NULL);
}

#include "engine/arena.h"

#include "device/host.h"
#include "plan/plugin_access.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    /* A zone is a page, and two rows of the array beside it up to a limit. */
    GUARD_BYTES = 4096,
    GUARD_ROWS = 2,
    MAX_GUARD_BYTES = 1 << 24,
    PARALLEL_MIN = 1 << 20,
};

static size_t aligned(size_t bytes)
{
    return (bytes + ARRAY_ALIGNMENT - 1) / ARRAY_ALIGNMENT * ARRAY_ALIGNMENT;
}

static size_t guard_of(const assay_array *array)
{
    const int64_t rows = GUARD_ROWS * array->stride;
    return aligned(GUARD_BYTES + (size_t)(rows < MAX_GUARD_BYTES ? rows : MAX_GUARD_BYTES));
}

static void place_arrays(arena_map *map, bool fixed)
{
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        const assay_array *array = &map->layout->arrays[i];
        if (array->use && (array->use == ASSAY_INPUT) == fixed) {
            map->offsets[i] = map->bytes + guard_of(array);
            map->bytes = map->offsets[i] + aligned(array_bytes(array)) + guard_of(array);
        }
    }
}

arena_map arena_map_of(const assay_layout *layout)
{
    arena_map map = {.layout = layout};
    place_arrays(&map, true);
    map.fixed_bytes = map.bytes;
    place_arrays(&map, false);
    return map;
}

void arena_arrays(assay_array *arrays, const arena_map *map, void *base)
{
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        arrays[i] = map->layout->arrays[i];
        arrays[i].data = arrays[i].use && base ? (uint8_t *)base + map->offsets[i] : NULL;
    }
}

/* The bits from one bit of the arena up to a byte. */
typedef struct {
    size_t first_bit, end;
} zone;

/* The zone before a row, or after the last if `row` is the number of rows. */
static inline zone zone_before(const arena_map *map, int index, int64_t row)
{
    const assay_array *array = &map->layout->arrays[index];
    const size_t start = map->offsets[index];
    const size_t end = row < array->rows ? start + (size_t)(row * array->stride)
                                         : start + aligned(array_bytes(array)) + guard_of(array);
    if (row == 0) {
        return (zone){8 * (start - guard_of(array)), end};
    }
    return (zone){8 * (start + (size_t)((row - 1) * array->stride)) +
                      (size_t)(array->cols * array->bits),
                  end};
}

/* The bits of its first byte that a zone has. */
static unsigned first_mask(zone z)
{
    return 0xFFU << z.first_bit % 8 & 0xFF;
}

static uint8_t noise_at(size_t byte, int turn)
{
    return (uint8_t)(byte * 0x9E3779B97F4A7C15 >> 56 ^ (turn % 2 ? 0xFF : 0));
}

static void fill_zone(uint8_t *arena, zone z, int turn)
{
    const size_t first = z.first_bit / 8;
    if (first < z.end) {
        arena[first] ^= (uint8_t)((arena[first] ^ noise_at(first, turn)) & first_mask(z));
    }
    for (size_t byte = first + 1; byte < z.end; byte++) {
        arena[byte] = noise_at(byte, turn);
    }
}

static bool zone_is_intact(const uint8_t *before, const uint8_t *after, zone z)
{
    const size_t first = z.first_bit / 8;
    return first >= z.end || (!((before[first] ^ after[first]) & first_mask(z)) &&
                              !memcmp(before + first + 1, after + first + 1, z.end - first - 1));
}

/* The zones at an array's two ends may be far longer than those between its rows, so threads share
 * them in parts. */
static size_t count_parts(zone z)
{
    return (z.end - z.first_bit / 8) / PARALLEL_MIN + 1;
}

static zone part_of(zone z, size_t index)
{
    const size_t first = z.first_bit / 8 + index * PARALLEL_MIN;
    return (zone){index ? 8 * first : z.first_bit,
                  first + PARALLEL_MIN < z.end ? first + PARALLEL_MIN : z.end};
}

static void fill_end(uint8_t *arena, zone z, int turn)
{
#pragma omp parallel for if (count_parts(z) > 1)
    for (size_t i = 0; i < count_parts(z); i++) {
        fill_zone(arena, part_of(z, i), turn);
    }
}

static bool end_is_intact(const uint8_t *before, const uint8_t *after, zone z)
{
    bool intact = true;
#pragma omp parallel for reduction(&& : intact) if (count_parts(z) > 1)
    for (size_t i = 0; i < count_parts(z); i++) {
        intact = intact && zone_is_intact(before, after, part_of(z, i));
    }
    return intact;
}

/* The rows from 1 up to this one have a zone before them. */
static int64_t end_of_gaps(const assay_array *array)
{
    return array->cols * array->bits < 8 * array->stride ? array->rows : 0;
}

static bool has_many_gaps(const assay_array *array)
{
    return end_of_gaps(array) * array->stride > PARALLEL_MIN;
}

void arena_poison(const arena_map *map, uint8_t *arena, int turn)
{
    /* All ones is a NaN or -1. The other keeps an answer of all ones from passing unwritten. */
    const int poison = turn % 2 ? 0xAA : 0xFF;
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        const assay_array *array = &map->layout->arrays[i];
        if (!array->use) {
            continue;
        }
        if (array->use == ASSAY_OUTPUT) {
            host_fill(arena + map->offsets[i], poison, array_bytes(array));
        }
        fill_end(arena, zone_before(map, i, 0), turn);
#pragma omp parallel for if (has_many_gaps(array))
        for (int64_t row = 1; row < end_of_gaps(array); row++) {
            fill_zone(arena, zone_before(map, i, row), turn);
        }
        fill_end(arena, zone_before(map, i, array->rows), turn);
    }
}

/* The first row before which the zone has changed, or INT64_MAX. */
static int64_t first_broken_zone(const arena_map *map, int index, const uint8_t *before,
                                 const uint8_t *after)
{
    const assay_array *array = &map->layout->arrays[index];
    if (!end_is_intact(before, after, zone_before(map, index, 0))) {
        return 0;
    }
    int64_t first = end_is_intact(before, after, zone_before(map, index, array->rows))
                        ? INT64_MAX
                        : array->rows;
#pragma omp parallel for reduction(min : first) if (has_many_gaps(array))
    for (int64_t row = 1; row < end_of_gaps(array); row++) {
        if (row < first && !zone_is_intact(before, after, zone_before(map, index, row))) {
            first = row;
        }
    }
    return first;
}

static bool array_is_intact(const arena_map *map, int index, const uint8_t *before,
                            const uint8_t *after, char *note)
{
    const assay_array *array = &map->layout->arrays[index];
    const int64_t broken = first_broken_zone(map, index, before, after);
    if (broken == 0) {
        snprintf(note, ASSAY_NOTE_SIZE, "wrote just outside %s", array->name);
        return false;
    }
    if (broken <= array->rows) {
        snprintf(note, ASSAY_NOTE_SIZE, "wrote past the end of row %" PRId64 " of %s", broken - 1,
                 array->name);
        return false;
    }
    before += map->offsets[index];
    after += map->offsets[index];
    if (array->use != ASSAY_INPUT || host_equal(before, after, array_bytes(array))) {
        return true;
    }
    int64_t byte = 0;
    while (before[byte] == after[byte]) {
        byte++;
    }
    snprintf(note, ASSAY_NOTE_SIZE, "changed row %" PRId64 " of its input %s", byte / array->stride,
             array->name);
    return false;
}

bool arena_is_intact(const arena_map *map, const uint8_t *before, const uint8_t *after,
                     bool inputs_kept, char *note)
{
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        const assay_use use = map->layout->arrays[i].use;
        if (use && !(use == ASSAY_INPUT && inputs_kept) &&
            !array_is_intact(map, i, before, after, note)) {
            return false;
        }
    }
    return true;
}

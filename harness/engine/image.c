#include "engine/image.h"

#include "engine/host.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    ALIGNMENT = 256,
    /* A zone is a page, and two rows of the array beside it up to a limit. */
    GUARD_BYTES = 4096,
    GUARD_ROWS = 2,
    MAX_GUARD_BYTES = 1 << 24,
    PARALLEL_MIN = 1 << 20,
};

static size_t aligned(int64_t bytes)
{
    return (size_t)(bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static size_t guard_of(const assay_array *array)
{
    const int64_t rows = GUARD_ROWS * array->stride;
    return aligned(GUARD_BYTES + (rows < MAX_GUARD_BYTES ? rows : MAX_GUARD_BYTES));
}

static void place_arrays(image_map *map, bool fixed)
{
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        const assay_array *array = &map->layout->arrays[i];
        if (array->use && (array->use == ASSAY_INPUT) == fixed) {
            map->offsets[i] = map->bytes + guard_of(array);
            map->bytes = map->offsets[i] + aligned(array->rows * array->stride) + guard_of(array);
        }
    }
}

image_map image_map_of(const assay_layout *layout)
{
    image_map map = {.layout = layout};
    place_arrays(&map, true);
    map.fixed_bytes = map.bytes;
    place_arrays(&map, false);
    return map;
}

void image_arrays(assay_array *arrays, const image_map *map, void *base)
{
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        arrays[i] = map->layout->arrays[i];
        arrays[i].data = arrays[i].use && base ? (uint8_t *)base + map->offsets[i] : NULL;
    }
}

/* The bits from one bit of the image up to a byte. */
typedef struct {
    size_t first_bit, end;
} zone;

/* The zone before a row, or after the last if `row` is the number of rows. */
static zone zone_before(const image_map *map, int index, int64_t row)
{
    const assay_array *array = &map->layout->arrays[index];
    const size_t start = map->offsets[index];
    const size_t end = row < array->rows
                           ? start + (size_t)(row * array->stride)
                           : start + aligned(array->rows * array->stride) + guard_of(array);
    if (row == 0) {
        return (zone){8 * (start - guard_of(array)), end};
    }
    return (zone){8 * (start + (size_t)((row - 1) * array->stride)) +
                      (size_t)(array->cols * array->bits),
                  end};
}

static unsigned zone_mask(zone z, size_t byte)
{
    return byte == z.first_bit / 8 ? 0xFFU << z.first_bit % 8 & 0xFF : 0xFF;
}

static void fill_zone(uint8_t *image, zone z, int turn)
{
    for (size_t byte = z.first_bit / 8; byte < z.end; byte++) {
        const unsigned noise = (unsigned)(byte * 0x9E3779B97F4A7C15 >> 56) ^ (turn % 2 ? 0xFF : 0);
        image[byte] ^= (uint8_t)((image[byte] ^ noise) & zone_mask(z, byte));
    }
}

static bool has_gaps(const assay_array *array)
{
    return array->cols * array->bits < 8 * array->stride;
}

static bool is_large(const assay_array *array)
{
    return array->rows * array->stride > PARALLEL_MIN;
}

void image_seal(const image_map *map, uint8_t *image, int turn)
{
    /* All ones is a NaN or -1. The other keeps an answer of all ones from passing unwritten. */
    const int poison = turn % 2 ? 0xAA : 0xFF;
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        const assay_array *array = &map->layout->arrays[i];
        if (!array->use) {
            continue;
        }
        const size_t row_bytes = (size_t)(array->cols * array->bits + 7) / 8;
#pragma omp parallel for if (is_large(array))
        for (int64_t row = 0; row < array->rows; row++) {
            if (array->use == ASSAY_OUTPUT) {
                memset(image + map->offsets[i] + row * array->stride, poison, row_bytes);
            }
            fill_zone(image, zone_before(map, i, row + 1), turn);
        }
        fill_zone(image, zone_before(map, i, 0), turn);
    }
}

static bool zone_is_intact(const uint8_t *before, const uint8_t *after, zone z)
{
    for (size_t byte = z.first_bit / 8; byte < z.end; byte++) {
        if ((before[byte] ^ after[byte]) & zone_mask(z, byte)) {
            return false;
        }
    }
    return true;
}

/* The first row before which the zone has changed, or INT64_MAX. */
static int64_t first_broken_zone(const image_map *map, int index, const uint8_t *before,
                                 const uint8_t *after)
{
    const assay_array *array = &map->layout->arrays[index];
    const int64_t step = has_gaps(array) || array->rows == 0 ? 1 : array->rows;
    int64_t first = INT64_MAX;
#pragma omp parallel for reduction(min : first) if (step == 1 && is_large(array))
    for (int64_t row = 0; row <= array->rows; row += step) {
        if (row < first && !zone_is_intact(before, after, zone_before(map, index, row))) {
            first = row;
        }
    }
    return first;
}

static bool array_is_intact(const image_map *map, int index, const uint8_t *before,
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
    if (array->use != ASSAY_INPUT ||
        host_equal(before, after, (size_t)(array->rows * array->stride))) {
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

bool image_is_intact(const image_map *map, const uint8_t *before, const uint8_t *after, char *note)
{
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        if (map->layout->arrays[i].use && !array_is_intact(map, i, before, after, note)) {
            return false;
        }
    }
    return true;
}

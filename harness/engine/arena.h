/* A case's arrays in one block of memory, with guard zones before, between and after them.
 *
 * Arrays that must not change come first, and those that may come after. So the two halves can each
 * be copied or compared in one go, guard zones and all.
 */
#pragma once

#include <assay/plugin.h>

enum { ARRAY_ALIGNMENT = 256 };

typedef struct {
    const assay_layout *layout;
    size_t offsets[ASSAY_MAX_ARRAYS];
    size_t fixed_bytes; /* the first half */
    size_t bytes;
} arena_map;

arena_map arena_map_of(const assay_layout *layout);

/* The size of the second half. */
static inline size_t arena_output_bytes(const arena_map *map)
{
    return map->bytes - map->fixed_bytes;
}

/* The arrays of an arena that starts at `base`, on either device. */
void arena_arrays(assay_array *arrays, const arena_map *map, void *base);

/* Fills the guard zones with noise, and poisons the outputs. Every guard bit differs between odd
 * and even `turn`, so that no constant can be written there unseen. */
void arena_poison(const arena_map *map, uint8_t *arena, int turn);

/* Whether `after` differs from `before` only in entries of outputs. If not, `note` says where. With
 * `inputs_kept`, the first halves are known to be equal, and are not read. */
bool arena_is_intact(const arena_map *map, const uint8_t *before, const uint8_t *after,
                     bool inputs_kept, char *note);

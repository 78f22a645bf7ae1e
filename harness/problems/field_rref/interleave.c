/* Every row is interleaved alike, so the moves are listed once for a band of columns. Each shifts a
 * run of bits from one word of a source into one word of the result. */
#include "problems/field_rref/interleave.h"

#include "reference/tiles.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

/* A tile's moves stay in L2, and serve enough rows to repay listing them. */
enum { TILE_ROWS = 512, TILE_COLS = 4096 };

typedef struct {
    int64_t from_word, to_word; /* the second counts from the tile's first */
    int from_bit, to_bit;
    uint64_t mask; /* as many low bits as the run has */
} move;

typedef struct {
    move *items;
    size_t count;
} moves;

static void add_run(moves *list, int64_t from, int64_t to, int64_t bits)
{
    while (bits > 0) {
        const int64_t length = ref_min(bits, ref_min(64 - from % 64, 64 - to % 64));
        list->items = grow(list->items, list->count, sizeof *list->items);
        list->items[list->count++] = (move){from / 64, to / 64, (int)(from % 64), (int)(to % 64),
                                            UINT64_MAX >> (64 - length)};
        from += length;
        to += length;
        bits -= length;
    }
}

/* The moves of a tile's pivot columns, or of its free ones. */
static moves list_moves(ref_tile tile, int bits, const int64_t *pivots, bool of_pivots)
{
    moves list = {0};
    const int64_t end = tile.col + tile.cols;
    int64_t passed = 0; /* pivots to the left of `col` */
    while (pivots[passed] < tile.col) {
        passed++;
    }
    for (int64_t col = tile.col; col < end;) {
        const bool is_pivot = pivots[passed] == col;
        int64_t length = ref_min(pivots[passed], end) - col;
        while (is_pivot && col + length < end && pivots[passed + length] == col + length) {
            length++;
        }
        if (is_pivot == of_pivots) {
            add_run(&list, (is_pivot ? passed : col - passed) * bits, (col - tile.col) * bits,
                    length * bits);
        }
        passed += is_pivot ? length : 0;
        col += length;
    }
    return list;
}

static void make_moves(uint64_t *to, ref_matrix from, int64_t row, moves list)
{
    for (size_t i = 0; i < list.count; i++) {
        const move m = list.items[i];
        uint64_t word;
        memcpy(&word, ref_row(from, row) + m.from_word * 8, sizeof word);
        to[m.to_word] |= (word >> m.from_bit & m.mask) << m.to_bit;
    }
}

typedef struct {
    ref_matrix to, pivot_part, free_part;
    const int64_t *pivots;
} operands;

static void interleave_tile(ref_tile tile, void *shared)
{
    const operands x = *(const operands *)shared;
    const ref_matrix part = ref_window(x.to, tile);
    const int bits = part.field.bits;
    const moves of_frees = list_moves(tile, bits, x.pivots, false);
    const moves of_pivots = x.pivot_part.data ? list_moves(tile, bits, x.pivots, true) : (moves){0};
    uint64_t words[TILE_COLS / 8];
    for (int64_t row = 0; row < tile.rows; row++) {
        memset(words, 0, (size_t)(ref_row_bytes(part) + 7) / 8 * 8);
        make_moves(words, x.free_part, tile.row + row, of_frees);
        make_moves(words, x.pivot_part, tile.row + row, of_pivots);
        memcpy(ref_row(part, row), words, (size_t)ref_row_bytes(part));
    }
    free(of_frees.items);
    free(of_pivots.items);
}

void interleave_columns(ref_matrix to, ref_matrix pivot_part, ref_matrix free_part,
                        const int64_t *pivots)
{
    ref_visit_tiles(ref_cut(ref_rows(to, 0, free_part.rows), TILE_ROWS, TILE_COLS), interleave_tile,
                    &(operands){to, pivot_part, free_part, pivots});
}

#include "tiles.h"

/* Entries along a tile's side: whole cache lines both ways, and few enough to stay in L2. */
enum { BIT_TILE = 512, BYTE_TILE = 128 };

/* Bit j of byte i trades places with bit i of byte j. Each step exchanges the two off-diagonal
 * quarters of every square of twice its side. */
static uint64_t transpose_8_by_8(uint64_t block)
{
    static const uint64_t upper_right[] = {0x00AA00AA00AA00AA, 0x0000CCCC0000CCCC,
                                           0x00000000F0F0F0F0};
    for (int step = 0; step < 3; step++) {
        const int distance = 7 << step;
        const uint64_t change = (block ^ block >> distance) & upper_right[step];
        block ^= change | change << distance;
    }
    return block;
}

static void transpose_bits(ref_matrix to, ref_matrix from)
{
    for (int64_t row = 0; row < from.rows; row += 8) {
        for (int64_t col = 0; col < from.cols; col += 8) {
            uint64_t block = 0;
            for (int64_t i = 0; i < ref_min(8, from.rows - row); i++) {
                block |= (uint64_t)ref_row(from, row + i)[col / 8] << 8 * i;
            }
            block = transpose_8_by_8(block);
            for (int64_t i = 0; i < ref_min(8, from.cols - col); i++) {
                ref_row(to, col + i)[row / 8] = (uint8_t)(block >> 8 * i);
            }
        }
    }
}

static void transpose_bytes(ref_matrix to, ref_matrix from)
{
    for (int64_t top = 0; top < from.rows; top += 8) {
        for (int64_t col = 0; col < from.cols; col++) {
            for (int64_t row = top; row < ref_min(top + 8, from.rows); row++) {
                ref_row(to, col)[row] = ref_row(from, row)[col];
            }
        }
    }
}

typedef struct {
    ref_matrix to, from;
} operands;

static void transpose_tile(ref_tile tile, void *shared)
{
    const operands *x = shared;
    const ref_matrix to = ref_window(x->to, (ref_tile){tile.col, tile.row, tile.cols, tile.rows});
    (to.field.bits == 8 ? transpose_bytes : transpose_bits)(to, ref_window(x->from, tile));
}

ref_matrix ref_transposed(ref_matrix m)
{
    const ref_matrix t = ref_zeros(m.field, m.cols, m.rows);
    const int64_t side = m.field.bits == 8 ? BYTE_TILE : BIT_TILE;
    ref_visit_tiles(ref_cut(m, side, side), transpose_tile, &(operands){t, m});
    return t;
}

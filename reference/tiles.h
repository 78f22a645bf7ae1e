/* A matrix cut into tiles, so that threads share it evenly whether it has many short rows or a few
 * long ones. Tiles start on whole bytes, so no two have a byte in common. */
#pragma once

#include "matrix.h"

typedef struct {
    int64_t row, col; /* of its first entry */
    int64_t rows, cols;
} ref_tile;

typedef struct {
    int64_t rows, cols;
    int64_t tile_rows, tile_cols;
    int64_t across, count; /* tiles in a row of them, and in all */
} ref_tiling;

static inline int64_t ref_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* `tile_cols` is a multiple of 8. */
static inline ref_tiling ref_cut(ref_matrix m, int64_t tile_rows, int64_t tile_cols)
{
    const int64_t across = (m.cols + tile_cols - 1) / tile_cols;
    const int64_t down = (m.rows + tile_rows - 1) / tile_rows;
    return (ref_tiling){m.rows, m.cols, tile_rows, tile_cols, across, across * down};
}

/* For one pass in the order of memory: a tile is several whole rows, or a part of one. */
static inline ref_tiling ref_cut_in_order(ref_matrix m)
{
    const int64_t rows = REF_PARALLEL_MIN / (ref_row_bytes(m) + 1);
    return ref_cut(m, rows ? rows : 1, m.field.bits == 8 ? REF_PARALLEL_MIN : 8 * REF_PARALLEL_MIN);
}

static inline ref_tile ref_tile_at(ref_tiling all, int64_t index)
{
    const int64_t row = index / all.across * all.tile_rows;
    const int64_t col = index % all.across * all.tile_cols;
    return (ref_tile){row, col, ref_min(all.tile_rows, all.rows - row),
                      ref_min(all.tile_cols, all.cols - col)};
}

/* The tile as a matrix that shares the data. */
static inline ref_matrix ref_window(ref_matrix m, ref_tile tile)
{
    return ref_columns(ref_rows(m, tile.row, tile.rows), tile.col, tile.cols);
}

/* Visits every tile, on all cores unless they are at work already. */
typedef void ref_tile_visitor(ref_tile tile, void *shared);
void ref_visit_tiles(ref_tiling all, ref_tile_visitor *visit, void *shared);

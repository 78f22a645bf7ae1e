#include "tiles.h"

#include <omp.h>

void ref_visit_tiles(ref_tiling all, ref_tile_visitor *visit, void *shared)
{
    /* Even a region of one thread makes a system call, which costs more than a small matrix. */
    if (all.count <= 1 || omp_in_parallel()) {
        for (int64_t i = 0; i < all.count; i++) {
            visit(ref_tile_at(all, i), shared);
        }
        return;
    }
#pragma omp parallel for schedule(guided)
    for (int64_t i = 0; i < all.count; i++) {
        visit(ref_tile_at(all, i), shared);
    }
}

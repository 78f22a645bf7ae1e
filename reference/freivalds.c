/* Each panel of REF_PROBE_WORDS columns is a product of its own, and all are tested with one probe.
 * A wrong answer has a wrong panel, which passes with the same small chance as a whole matrix. */
#include "algebra.h"
#include "allocate.h"
#include "apply.h"
#include "tiles.h"

#include <stdlib.h>

/* Rows of B taken at a time, so that their sums stay in the caches. */
enum { INNER_WORDS = 1 << 20 };

static int64_t count_panels(ref_matrix m)
{
    return (m.cols + REF_PROBE_WORDS - 1) / REF_PROBE_WORDS;
}

static ref_tile panel_at(int64_t rows, int64_t cols, int64_t index)
{
    const int64_t col = index * REF_PROBE_WORDS;
    return (ref_tile){0, col, rows, ref_min(REF_PROBE_WORDS, cols - col)};
}

/* The claim about one tile of the product. */
static ref_product part_of(ref_product truth, ref_tile tile)
{
    return (ref_product){ref_rows(truth.a, tile.row, tile.rows),
                         ref_columns(truth.b, tile.col, tile.cols),
                         truth.c.data ? ref_window(truth.c, tile) : truth.c};
}

/* sums += (a·b + c)·probe, for a product of one panel. */
static void add_fingerprint(uint64_t *sums, ref_product truth, const uint64_t *probe)
{
    for (int64_t first = 0; first < truth.b.rows; first += INNER_WORDS) {
        const int64_t count = ref_min(INNER_WORDS, truth.b.rows - first);
        uint64_t *inner = ref_allocate(count, sizeof *inner);
        ref_apply(inner, ref_rows(truth.b, first, count), probe);
        ref_apply(sums, ref_columns(truth.a, first, count), inner);
        free(inner);
    }
    if (truth.c.data) {
        ref_apply(sums, truth.c, probe);
    }
}

uint64_t *ref_fingerprint(ref_product truth, const uint64_t *probe)
{
    const int64_t rows = truth.a.rows;
    uint64_t *fingerprint = ref_allocate(count_panels(truth.b) * rows, sizeof *fingerprint);
    for (int64_t i = 0; i < count_panels(truth.b); i++) {
        add_fingerprint(fingerprint + i * rows, part_of(truth, panel_at(rows, truth.b.cols, i)),
                        probe);
    }
    return fingerprint;
}

static unsigned true_entry(ref_product truth, int64_t row, int64_t col)
{
    unsigned sum = truth.c.data ? ref_get(truth.c, row, col) : 0;
#pragma omp parallel for reduction(^ : sum) if (truth.a.cols > REF_PARALLEL_MIN)
    for (int64_t k = 0; k < truth.a.cols; k++) {
        sum ^= ref_times(truth.a.field, ref_get(truth.a, row, k), ref_get(truth.b, k, col));
    }
    return sum;
}

/* `wrong` is a panel's part of one row. It is halved, and keeps the first wrong entry, until it is
 * so short that each entry can be worked out. */
static ref_difference find_wrong_entry(ref_product truth, const uint64_t *probe, ref_matrix found,
                                       ref_tile wrong)
{
    while (wrong.cols > 8) {
        const ref_tile left = {wrong.row, wrong.col, 1, (wrong.cols + 15) / 16 * 8};
        uint64_t residue = 0;
        add_fingerprint(&residue, part_of(truth, left), probe);
        ref_apply(&residue, ref_window(found, left), probe);
        wrong =
            residue ? left : (ref_tile){left.row, left.col + left.cols, 1, wrong.cols - left.cols};
    }
    ref_difference d = {.row = wrong.row};
    for (int64_t col = wrong.col; col < wrong.col + wrong.cols && d.expected == d.found; col++) {
        d.col = col;
        d.expected = true_entry(truth, d.row, col);
        d.found = ref_get(found, d.row, col);
    }
    return d;
}

/* The first panel in which a row's two fingerprints differ, or the number of panels. */
static int64_t first_wrong_panel(ref_matrix found, const uint64_t *claimed,
                                 const uint64_t *fingerprint, int64_t row)
{
    int64_t i = 0;
    while (i < count_panels(found) &&
           claimed[i * found.rows + row] == fingerprint[i * found.rows + row]) {
        i++;
    }
    return i;
}

ref_difference ref_freivalds(ref_product truth, const uint64_t *probe, const uint64_t *fingerprint,
                             ref_matrix found)
{
    const int64_t panels = count_panels(found);
    uint64_t *claimed = ref_allocate(panels * found.rows, sizeof *claimed);
    for (int64_t i = 0; i < panels; i++) {
        ref_apply(claimed + i * found.rows, ref_window(found, panel_at(found.rows, found.cols, i)),
                  probe);
    }
    int64_t count = 0;
    int64_t first = found.rows;
#pragma omp parallel for reduction(+ : count) reduction(min : first) if (found.rows > REF_PARALLEL_MIN)
    for (int64_t row = 0; row < found.rows; row++) {
        if (first_wrong_panel(found, claimed, fingerprint, row) < panels) {
            count++;
            first = ref_min(first, row);
        }
    }
    ref_difference difference = {0};
    if (count) {
        ref_tile wrong =
            panel_at(1, found.cols, first_wrong_panel(found, claimed, fingerprint, first));
        wrong.row = first;
        difference = find_wrong_entry(truth, probe, found, wrong);
        difference.count = count;
    }
    free(claimed);
    return difference;
}

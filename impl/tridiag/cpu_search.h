/* The searches of search.h on the CPU, vectorised over shifts.
 *
 * Unfinished searches are kept packed together, so that each pass counts only at shifts that are
 * needed.
 */
#pragma once

#include "tridiag/blocks.h"
#include "tridiag/cpu_count.h"

enum {
    MAX_SEARCHES = 8 * LANES,
    /* With fewer rows, the bookkeeping of more searches costs more than the passes that they save.
     */
    JOIN_MIN_ROWS = 256,
};

typedef void counter(sample *samples, const packed_row *rows, int64_t row_count, bool careful);

/* The searches from `first` to `end` have one bracket, and a sample each. */
static void narrow(search *searches, const sample *samples, int first, int end)
{
    for (int i = first, above = first; i < end; i++) {
        while (above < end && samples[above].count <= searches[i].index) {
            above++;
        }
        search_narrow(&searches[i], samples + first, end - first, above - first);
    }
}

static void run_pass(search *searches, int active, const packed_row *rows, int64_t row_count,
                     precision p, counter *count)
{
    sample samples[MAX_SEARCHES];
    int ends[MAX_SEARCHES]; /* for the first search of each bracket, where the next begins */
    for (int first = 0; first < active; first = ends[first]) {
        int end = first + 1;
        while (end < active &&
               same_bracket(&searches[end], searches[first].low.x, searches[first].high.x)) {
            end++;
        }
        for (int i = first; i < end; i++) {
            samples[i].x = search_propose(&searches[i], p, i - first, end - first);
        }
        ends[first] = end;
    }
    for (int i = active; i % LANES != 0; i++) {
        samples[i].x = 0;
    }
    for (int first = 0; first < active; first += LANES) {
        count(samples + first, rows, row_count, p.careful);
    }
    for (int first = 0; first < active; first = ends[first]) {
        narrow(searches, samples, first, ends[first]);
    }
}

/* Finds `wanted` eigenvalues of a block, from its index `first` on. */
static void search_block(double *values, counter *count, const tridiag_job *job, int64_t index,
                         row_block block, int64_t first, int wanted)
{
    const precision p = precision_of(job, index);
    /* Lanes that would be idle join in. */
    const bool join = wanted > 0 && wanted <= LANES / 4 && block.size >= JOIN_MIN_ROWS;
    int active = join ? LANES : wanted;
    search searches[MAX_SEARCHES];
    for (int i = 0; i < active; i++) {
        searches[i] = search_begin(job, index, first + i * wanted / active);
        searches[i].high.count = block.size;
    }
    while (active > 0) {
        int kept = 0;
        for (int i = 0; i < active; i++) {
            if (search_is_done(&searches[i], p)) {
                values[searches[i].index - first] = search_result(&searches[i]);
            } else {
                searches[kept++] = searches[i];
            }
        }
        active = kept;
        run_pass(searches, active, first_row(job, index) + block.start, block.size, p, count);
    }
}

#include "problems/common/batch.h"

int64_t batch_visit(int64_t count, bool (*visit)(int64_t index, void *shared), void *shared)
{
    /* Inside a parallel region, even one of a single thread, OpenMP starts new threads for each of
     * the member's own loops. */
    if (count == 1) {
        return visit(0, shared) ? 1 : 0;
    }
    int64_t first = count;
#pragma omp parallel for schedule(guided) reduction(min : first)
    for (int64_t i = 0; i < count; i++) {
        if (i < first && !visit(i, shared)) {
            first = i;
        }
    }
    return first;
}

typedef struct {
    int64_t count, parts;
    part_visitor *visit;
    void *shared;
} partition;

static bool visit_part(int64_t part, void *shared)
{
    const partition *p = shared;
    return p->visit(p->count * part / p->parts, p->count * (part + 1) / p->parts, p->shared);
}

void batch_visit_parts(int64_t count, part_visitor *visit, void *shared)
{
    enum { MAX_PARTS = 1024 };
    partition p = {count, count < MAX_PARTS ? count : MAX_PARTS, visit, shared};
    batch_visit(p.parts, visit_part, &p);
}

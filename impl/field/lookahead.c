#include "field/lookahead.h"

#include "core/device.h"

#include <math.h>

/* A multiprocessor's multiply-adds a cycle over GF(2) in an update, packing included, and the
 * cycles of one strip's search. */
#define TENSOR_RATE 20000.0
#define STRIP_CYCLES 65000.0

/* The products inside a panel are short, and so take this much longer than their work suggests. */
#define PANEL_SLOWDOWN 2.5

/* Products run in clusters of two blocks. */
enum { SHARE_GRANULE = 2, MIN_SHARE = 8 };

int lookahead_share(const algebra *with, int64_t rows, int64_t columns, int64_t panel,
                    int64_t searched)
{
    if (algebra_place(with) == ON_HOST || columns <= 0) {
        return 0;
    }
    const int bits = with->field->bits;
    const int all = with->context->gpu.multiprocessors;
    const double an_entry = (double)panel * (bits == 1 ? 1 : PLANE_PRODUCTS) / TENSOR_RATE;
    const double updating = an_entry * (double)rows * (double)columns;
    const double factoring = an_entry * (double)searched * (double)panel * PANEL_SLOWDOWN;
    const double searching = STRIP_CYCLES * (double)(panel * bits) / strip_width(bits);

    /* It has to gain more than its extra launches and packing cost. A search of all the rows may
     * also take several rounds, which are slower on fewer multiprocessors. */
    const double least_gain = (2 * searched > rows ? 3 : 1) * STRIP_CYCLES;
    double least = searching + (updating + factoring) / all - least_gain;
    int best = 0;
    for (int share = MIN_SHARE; share <= all - MIN_SHARE; share += SHARE_GRANULE) {
        const double both = fmax(updating / share, searching + factoring / (all - share));
        if (both < least) {
            least = both;
            best = share;
        }
    }
    return best;
}

lookahead lookahead_begin(const algebra *with, const trailing_rows *rest, column_range panel,
                          matrix target, int multiprocessors)
{
    assay_context *context = with->context;
    const lookahead running = {multiprocessors, workspace_top(context)};
    const int others = context->gpu.multiprocessors - multiprocessors;
    device_fork(context);
    context->gpu.multiprocessors = multiprocessors;
    context->workspace.holding = true;
    panel_apply(with, rest, panel, target);
    context->workspace.holding = false;
    context->gpu.multiprocessors = others;
    device_switch_stream(context);
    return running;
}

void lookahead_end(const algebra *with, lookahead *running)
{
    if (running->multiprocessors) {
        device_join(with->context);
        with->context->gpu.multiprocessors += running->multiprocessors;
        workspace_release(with->context, running->mark);
        running->multiprocessors = 0;
    }
}

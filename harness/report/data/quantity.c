#include "report/data/quantity.h"

#include "results/ratio.h"
#include "support/memory.h"
#include "support/names.h"
#include "support/statistics.h"

#include <math.h>

static const estimate NONE = {NAN, NAN, NAN};

static estimate exactly(double value)
{
    return (estimate){value, value, value};
}

static estimate scaled(estimate e, double factor)
{
    return (estimate){factor * e.value, factor * e.low, factor * e.high};
}

static double number(const data_row *row, const char *column)
{
    return stored_number(row->stored, column);
}

/* A row that has no interval gets one of no width. */
static estimate median_time(const data_row *row)
{
    const double low = number(row, "ci_low_s");
    const double high = number(row, "ci_high_s");
    return (estimate){row->median_s, low > 0 ? low : row->median_s,
                      high > 0 ? high : row->median_s};
}

/* Something that is `value` at the median time, and falls as the time rises. */
static estimate per_time(const data_row *row, double value)
{
    const estimate time = median_time(row);
    return (estimate){value, value * time.value / time.high, value * time.value / time.low};
}

/* Without samples, each end of the row's interval meets the opposite end of its rival's. */
estimate speedup_over(const data_row *row, const data_row *rival)
{
    const stored_row *own = row->stored;
    const stored_row *other = rival->stored;
    const double ratio = rival->median_s / row->median_s;
    if (row == rival) {
        return exactly(1);
    }
    if (own->sample_count < 2 || other->sample_count < 2) {
        return (estimate){ratio, median_time(rival).low / median_time(row).high,
                          median_time(rival).high / median_time(row).low};
    }
    const double margin =
        ratio_margin(ratio_of(stored_samples(own), stored_samples(other)), 0, INTERVAL_RISK);
    return (estimate){ratio, ratio * exp(-margin), ratio * exp(margin)};
}

/* ---- The quantities ---- */

/* For a quantity that is one expression in `row` and `rival`. */
#define QUANTITY(name, value)                                                                      \
    static estimate name(const data_row *row, const data_row *rival)                               \
    {                                                                                              \
        (void)rival;                                                                               \
        return value;                                                                              \
    }

static estimate delayed(estimate time, double seconds)
{
    return (estimate){time.value + seconds, time.low + seconds, time.high + seconds};
}

/* A GPU's row has no threads, and so no efficiency. */
static double thread_ratio(const data_row *row, const data_row *rival)
{
    return number(rival, "threads") / number(row, "threads");
}

/* That of the row's arithmetic, if it was measured. */
static const json_t *peak_of(const data_row *row)
{
    return row_ceiling(row, row_text(row, "ceiling"));
}

/* A problem may count matrices, and its ceiling flops. */
static double arithmetic_rate(const data_row *row)
{
    return peak_of(row) ? number(row, "ceiling_work") / row->median_s : number(row, "rate");
}

QUANTITY(time_of, median_time(row))
QUANTITY(total_of, delayed(median_time(row), number(row, "total_s") - row->median_s))
QUANTITY(device_time_of, exactly(number(row, "device_s")))
QUANTITY(rate_of, per_time(row, number(row, "rate")))
QUANTITY(arithmetic_of, per_time(row, arithmetic_rate(row)))
QUANTITY(bandwidth_of, per_time(row, number(row, "bytes") / row->median_s))
QUANTITY(share_of, per_time(row, 100 * row->share))
QUANTITY(efficiency_of, scaled(speedup_over(row, rival), 100 * thread_ratio(row, rival)))
QUANTITY(energy_of, exactly(number(row, "energy_j")))
QUANTITY(power_of, exactly(number(row, "power_w")))
QUANTITY(workspace_of, exactly(number(row, "workspace_bytes")))
QUANTITY(intensity_of, exactly(arithmetic_rate(row) * row->median_s / number(row, "bytes")))

/* clang-format off */
const quantity QUANTITIES[QUANTITY_COUNT] = {
    [QUANTITY_TIME]       = {"time", "time", "s", "median_s", time_of, .less_is_better = true, .has_ceiling = true},
    [QUANTITY_TOTAL]      = {"total", "time with transfers", "s", "total_s", total_of, .less_is_better = true},
    [QUANTITY_DEVICE]     = {"device", "time on the GPU", "s", "device_s", device_time_of, .less_is_better = true},
    [QUANTITY_RATE]       = {"rate", "rate", NULL, "rate", rate_of, .has_ceiling = true},
    [QUANTITY_ARITHMETIC] = {"arithmetic", "rate", NULL, "rate", arithmetic_of, .has_ceiling = true},
    [QUANTITY_BANDWIDTH]  = {"bandwidth", "bandwidth", "B/s", "bytes", bandwidth_of, .has_ceiling = true},
    [QUANTITY_SHARE]      = {"share", "share of the ceiling", "%", "ceiling_fraction", .of = share_of},
    [QUANTITY_SPEEDUP]    = {"speedup", "speed-up", "", "median_s", speedup_over, .is_ratio = true},
    [QUANTITY_EFFICIENCY] = {"efficiency", "efficiency", "%", "threads", efficiency_of, .is_ratio = true},
    [QUANTITY_ENERGY]     = {"energy", "energy", "J", "energy_j", energy_of, .less_is_better = true},
    [QUANTITY_POWER]      = {"power", "power", "W", "power_w", power_of, .less_is_better = true},
    [QUANTITY_WORKSPACE]  = {"workspace", "workspace", "B", "workspace_bytes", workspace_of, .less_is_better = true},
    [QUANTITY_INTENSITY]  = {"intensity", "arithmetic intensity", "", "bytes", .of = intensity_of},
};
/* clang-format on */

const quantity *quantity_named(const char *name, failure *why)
{
    name_list valid = {0};
    for (const quantity *q = QUANTITIES; q < QUANTITIES + QUANTITY_COUNT; q++) {
        if (strcmp(q->name, name) == 0) {
            return q;
        }
        name_list_add(&valid, q->name);
    }
    fail_unknown(why, "quantity", name, &valid);
    return NULL;
}

const char *quantity_unit(const quantity *q, const data_row *row)
{
    const json_t *peak = q->of == arithmetic_of ? peak_of(row) : NULL;
    return q->unit ? q->unit : peak ? member_text(peak, "unit") : row_text(row, "rate_unit");
}

bool is_ratio_to_itself(const quantity *q, row_list rows)
{
    bool always = q->is_ratio;
    FOR_EACH_ROW (row, rows) {
        always &= row->rivals[RIVAL_CHOSEN] == row;
    }
    return always;
}

/* ---- Measuring ---- */

estimate measure_row(measure m, const data_row *row)
{
    const data_row *rival = row->rivals[m.rival];
    if (!(row->median_s > 0) || (m.quantity->is_ratio && !(rival && rival->median_s > 0))) {
        return NONE;
    }
    const estimate e = m.quantity->of(row, rival);
    return e.value > 0 && isfinite(e.value) ? e : NONE;
}

bool measure_is_doubtful(measure m, const data_row *row)
{
    const data_row *rival = m.quantity->is_ratio ? row->rivals[m.rival] : NULL;
    return stored_is_doubtful(row->stored) || (rival && stored_is_doubtful(rival->stored));
}

estimate measure_pool(measure m, row_list rows)
{
    AUTO_FREE double *values = allocate(3 * rows.count, sizeof *values);
    double *lows = values + rows.count;
    double *highs = lows + rows.count;
    size_t count = 0;
    FOR_EACH_ROW (row, rows) {
        const estimate e = measure_row(m, row);
        values[count] = e.value;
        lows[count] = e.low;
        highs[count] = e.high;
        count += e.value > 0;
    }
    if (count == 0) {
        return NONE;
    }
    const summary_statistics among = summarise(values, count);
    return (estimate){among.median, fmin(among.low, summarise(lows, count).median),
                      fmax(among.high, summarise(highs, count).median)};
}

/* In logarithms, the parts' margins add as the sides of a right triangle do. */
estimate geometric_mean(const estimate *parts, size_t count)
{
    double sum = 0;
    double below = 0;
    double above = 0;
    for (const estimate *e = parts; e < parts + count; e++) {
        sum += log(e->value);
        below = hypot(below, log(e->value / e->low));
        above = hypot(above, log(e->high / e->value));
    }
    const double n = (double)count;
    return count ? (estimate){exp(sum / n), exp((sum - below) / n), exp((sum + above) / n)} : NONE;
}

#include "results/counters.h"

#include "formats/output_file.h"
#include "formats/text_file.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void add(counter_list *to, const char *part, const char *name, const char *unit,
                double value)
{
    to->items = grow(to->items, to->count, sizeof *to->items);
    to->items[to->count++] = (counter){format_text("%s", part), name, unit, value};
}

static void add_traffic(counter_list *to, double bytes, double least_bytes)
{
    add(to, WHOLE_CALL, "traffic", "B", bytes);
    if (least_bytes > 0) {
        add(to, WHOLE_CALL, "least traffic", "B", least_bytes);
        add(to, WHOLE_CALL, "traffic over the least", "", bytes / least_bytes);
    }
}

/* NaN for such as "n/a" and "<not supported>". Nsight Compute groups thousands with commas. */
static double number_in(const char *cell)
{
    char digits[64] = "";
    for (size_t length = 0; *cell && length + 1 < sizeof digits; cell++) {
        digits[length] = *cell;
        length += *cell != ',';
    }
    char *end = NULL;
    const double value = strtod(digits, &end);
    return end > digits ? value : NAN;
}

/* ---- Nsight Compute ---- */

#define OF_PEAK ".avg.pct_of_peak_sustained_active"

enum { TIME, READ, WRITTEN };

static const struct {
    const char *metric, *name, *unit;
    enum { SUM, MEAN, MOST } over_launches; /* a mean is weighted by time */
    double scale;
} METRICS[] = {
    [TIME] = {"gpu__time_duration.sum", "time", "s", SUM, 1e-9},
    [READ] = {"dram__bytes_read.sum", "read", "B", SUM, 1},
    [WRITTEN] = {"dram__bytes_write.sum", "written", "B", SUM, 1},
    {"gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed", "memory bus", "%", MEAN, 1},
    {"smsp__issue_active" OF_PEAK, "issue slots", "%", MEAN, 1},
    {"sm__pipe_alu_cycles_active" OF_PEAK, "integer pipe", "%", MEAN, 1},
    {"sm__pipe_fma_cycles_active" OF_PEAK, "FMA pipe", "%", MEAN, 1},
    {"sm__pipe_fp64_cycles_active" OF_PEAK, "FP64 pipe", "%", MEAN, 1},
    {"sm__pipe_tensor_cycles_active" OF_PEAK, "tensor pipe", "%", MEAN, 1},
    {"sm__inst_executed_pipe_lsu" OF_PEAK, "load and store pipe", "%", MEAN, 1},
    {"sm__warps_active" OF_PEAK, "occupancy", "%", MEAN, 1},
    {"sm__maximum_warps_per_active_cycle_pct", "most occupancy possible", "%", MEAN, 1},
    {"launch__registers_per_thread", "registers a thread", "", MOST, 1},
    {"smsp__sass_inst_executed_op_local_st.sum", "local stores (spills)", "", SUM, 1},
    {"smsp__sass_inst_executed_op_local_ld.sum", "local loads (spills)", "", SUM, 1},
};
enum { METRIC_COUNT = sizeof METRICS / sizeof *METRICS };

typedef struct {
    const char *name;
    double launches, values[METRIC_COUNT];
} kernel_totals;

char *counters_ncu_metrics(void)
{
    string_list names = {0};
    for (int i = 0; i < METRIC_COUNT; i++) {
        strings_add(&names, METRICS[i].metric);
    }
    return strings_join(&names, ",");
}

static void add_launch(kernel_totals *to, const table *csv, size_t row)
{
    const double seconds =
        METRICS[TIME].scale * number_in(table_text(csv, row, METRICS[TIME].metric));
    const double share = seconds / (to->values[TIME] + seconds);
    for (int i = 0; i < METRIC_COUNT; i++) {
        const double value = METRICS[i].scale * number_in(table_text(csv, row, METRICS[i].metric));
        double *total = &to->values[i];
        *total = METRICS[i].over_launches == SUM    ? *total + value
                 : METRICS[i].over_launches == MEAN ? *total + share * (value - *total)
                                                    : fmax(*total, value);
    }
    to->launches++;
}

static void add_totals(counter_list *to, const kernel_totals *totals, int metrics)
{
    add(to, totals->name, "launches", "", totals->launches);
    for (int i = 0; i < metrics; i++) {
        add(to, totals->name, METRICS[i].name, METRICS[i].unit, totals->values[i]);
    }
}

static int slowest_first(const void *a, const void *b)
{
    const double first = ((const kernel_totals *)a)->values[TIME];
    const double second = ((const kernel_totals *)b)->values[TIME];
    return (first < second) - (first > second);
}

/* The first row has the units, and each of the others a launch. */
bool counters_read_ncu(counter_list *to, const char *path, double least_bytes, failure *why)
{
    CLEANUP(table_free) table csv = {0};
    if (!table_scan(&csv, path, (table_reading){0}, why) ||
        !table_require(&csv, "Kernel Name", why)) {
        return false;
    }
    CLEANUP(strings_free) string_list names = {0};
    AUTO_FREE kernel_totals *kernels = allocate(csv.row_count, sizeof *kernels);
    kernel_totals call = {.name = WHOLE_CALL};
    for (size_t row = 1; row < csv.row_count; row++) {
        const char *name = table_text(&csv, row, "Kernel Name");
        kernel_totals *kernel = &kernels[strings_take_once(&names, format_text("%s", name))];
        kernel->name = name;
        add_launch(kernel, &csv, row);
        add_launch(&call, &csv, row);
    }
    add_totals(to, &call, WRITTEN + 1);
    add_traffic(to, call.values[READ] + call.values[WRITTEN], least_bytes);
    qsort(kernels, names.count, sizeof *kernels, slowest_first);
    for (size_t i = 0; i < names.count; i++) {
        add_totals(to, &kernels[i], METRIC_COUNT);
    }
    return true;
}

/* ---- perf ---- */

static const struct {
    const char *event, *name, *unit;
    double scale;
} EVENTS[] = {
    {"task-clock", "time on all cores", "s", 1e-3},
    {"page-faults", "page faults", "", 1},
    {"cycles", "cycles", "", 1},
    {"instructions", "instructions", "", 1},
    {"branch-misses", "mispredicted branches", "", 1},
    {"L1-dcache-load-misses", "L1 misses", "", 1},
    {"cache-misses", "last-level misses", "", 1},
};
enum { EVENT_COUNT = sizeof EVENTS / sizeof *EVENTS, CACHE_LINE = 64 };

char *counters_perf_events(void)
{
    string_list names = {0};
    for (int i = 0; i < EVENT_COUNT; i++) {
        strings_add(&names, EVENTS[i].event);
    }
    return strings_join(&names, ",");
}

/* A line is VALUE,UNIT,EVENT,... The event may have a suffix, and with two kinds of core it has a
 * line for each, as in cpu_atom/cycles/u. Some versions of perf give the clock in nanoseconds. */
static void add_event(double *values, char *line)
{
    const double value = number_in(strsep(&line, ","));
    const char *unit = line ? strsep(&line, ",") : "";
    char *event = line ? strsep(&line, ",") : NULL;
    for (const char *word = NULL; (word = strsep(&event, "/:")) && !isnan(value);) {
        for (int i = 0; i < EVENT_COUNT; i++) {
            const double scale =
                *EVENTS[i].unit && strcmp(unit, "msec") != 0 ? 1e-9 : EVENTS[i].scale;
            if (strcmp(word, EVENTS[i].event) == 0) {
                values[i] = fmax(values[i], 0) + scale * value;
            }
        }
    }
}

bool counters_read_perf(counter_list *to, const char *path, double least_bytes, failure *why)
{
    text_file file;
    if (!text_file_open(&file, path, false, why)) {
        return false;
    }
    double values[EVENT_COUNT];
    for (int i = 0; i < EVENT_COUNT; i++) {
        values[i] = NAN;
    }
    for (char *line = NULL; (line = text_file_next(&file));) {
        add_event(values, line);
    }
    text_file_close(&file);
    for (int i = 0; i < EVENT_COUNT; i++) {
        add(to, WHOLE_CALL, EVENTS[i].name, EVENTS[i].unit, values[i]);
    }
    add(to, WHOLE_CALL, "instructions a cycle", "",
        counters_value(to, "instructions") / counters_value(to, "cycles"));
    add_traffic(to, CACHE_LINE * counters_value(to, "last-level misses"), least_bytes);
    return true;
}

/* ---- The list ---- */

double counters_value(const counter_list *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].name, name) == 0) {
            return list->items[i].value;
        }
    }
    return NAN;
}

static void put_line(FILE *file, const char *part, const char *name, const char *value,
                     const char *unit)
{
    string_list cells = {0};
    strings_add(&cells, part);
    strings_add(&cells, name);
    strings_add(&cells, value);
    strings_add(&cells, unit);
    table_put_line(file, cells);
}

bool counters_write(const counter_list *list, const char *path, failure *why)
{
    output_file out;
    if (!output_file_open(&out, path, why)) {
        return false;
    }
    put_line(out.stream, "part", "counter", "value", "unit");
    for (const counter *c = list->items; c < list->items + list->count; c++) {
        AUTO_FREE char *value = format_text("%.10g", c->value);
        put_line(out.stream, c->part, c->name, isnan(c->value) ? "" : value, c->unit);
    }
    return output_file_close(&out, true, why);
}

void counters_free(counter_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].part);
    }
    free(list->items);
}

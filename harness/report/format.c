#include "report/format.h"

#include "support/memory.h"

#include <math.h>

int count_decimals(double value, int digits)
{
    const double rounded = value * (1 + 0.5 * pow(10, -digits));
    return (int)fmax(0, digits - 1 - floor(log10(rounded)));
}

char *format_threads(const char *count)
{
    return *count ? format_text("%s %s", count, strcmp(count, "1") == 0 ? "thread" : "threads")
                  : allocate(1, 1);
}

char *format_with_threads(const char *text, const char *threads, const char *usual)
{
    AUTO_FREE char *count = format_threads(strcmp(threads, usual) != 0 ? threads : "");
    return format_text("%s%s%s", text, *count ? ", " : "", count);
}

char *format_variant(const data_row *row)
{
    const char *configuration = row_text(row, CONFIGURATION);
    return format_text("%s%s%s", row->variant, *configuration ? ", " : "", configuration);
}

/* Three significant digits, or whole seconds beyond that. */
static char *format_time(double seconds)
{
    static const char *const units[] = {"s", "ms", "µs", "ns"};
    double value = seconds;
    size_t unit = 0;
    for (; value < 0.9995 && unit + 1 < sizeof units / sizeof *units; unit++) {
        value *= 1000;
    }
    const int decimals = (value < 99.95) + (value < 9.995);
    return format_text("%.*f %s", decimals, value, units[unit]);
}

char *format_row_time(const data_row *row)
{
    return extend_text(format_time(row->median_s), "%s",
                       stored_is_doubtful(row->stored) ? DOUBT_MARK : "");
}

char *format_speedup(const data_row *row, const data_row *rival)
{
    const double ratio = rival->median_s / row->median_s;
    const double step = pow(10, floor(log10(ratio)) - 1);
    const bool is_doubtful = stored_is_doubtful(row->stored) || stored_is_doubtful(rival->stored);
    return format_text(ratio < 9.95 ? "%#.2g×%s" : "%.0f×%s",
                       ratio < 9.95 ? ratio : step * round(ratio / step),
                       is_doubtful ? DOUBT_MARK : "");
}

char *format_share(double fraction)
{
    if (!(fraction > 0)) {
        return format_text("-");
    }
    return format_text(fraction < 0.0995 ? "%.2g%%" : "%.0f%%", 100 * fraction);
}

static const char *default_of(const dataset *data, const data_row *row, const char *key)
{
    const json_t *axis = dataset_axis(data, key);
    if (axis) {
        const char *followed = member_text(axis, "follows");
        return *followed ? row_text(row, followed) : member_text(axis, "default");
    }
    const char *own = member_text(data->description, key);
    return *own ? own : schema_default(key);
}

char *format_case(const dataset *data, const data_row *row)
{
    string_list pairs = {0};
    for (size_t i = 0; i < data->case_keys.count; i++) {
        const char *key = data->case_keys.items[i];
        if (i == 0 || (*row->keys[i] && strcmp(row->keys[i], default_of(data, row, key)) != 0)) {
            strings_take(&pairs, format_text("%s=%s", key, row->keys[i]));
        }
    }
    return strings_join(&pairs, ", ");
}

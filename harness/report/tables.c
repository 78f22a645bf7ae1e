#include "report/tables.h"

#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

static char *format_threads(const char *count)
{
    return *count ? format_text("%s %s", count, strcmp(count, "1") == 0 ? "thread" : "threads")
                  : allocate(1, 1);
}

void add_heading(report_table *to, const char *name, const char *threads)
{
    strings_add(&to->headings, name);
    strings_take(&to->subheadings, format_threads(threads));
}

void report_table_free(report_table *t)
{
    free(t->name);
    free(t->title);
    free(t->is_bold);
    strings_free(&t->captions);
    strings_free(&t->headings);
    strings_free(&t->subheadings);
    strings_free(&t->body);
    strings_free(&t->notes);
}

int count_decimals(double value, int digits)
{
    const double rounded = value * (1 + 0.5 * pow(10, -digits));
    return (int)fmax(0, digits - 1 - floor(log10(rounded)));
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

char *format_time(double seconds)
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

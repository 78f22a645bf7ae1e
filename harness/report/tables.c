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
    strings_take(&to->threads, format_threads(threads));
}

void report_table_free(report_table *t)
{
    free(t->name);
    free(t->title);
    strings_free(&t->captions);
    strings_free(&t->headings);
    strings_free(&t->threads);
    strings_free(&t->body);
    strings_free(&t->notes);
}

char *format_with_threads(const char *text, const char *threads, const char *usual)
{
    AUTO_FREE char *count = format_threads(strcmp(threads, usual) != 0 ? threads : "");
    return format_text("%s%s%s", text, *count ? ", " : "", count);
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

char *format_ratio(double ratio)
{
    const double step = pow(10, floor(log10(ratio)) - 1);
    return ratio < 9.95 ? format_text("%#.2g", ratio)
                        : format_text("%.0f", step * round(ratio / step));
}

char *format_share(double fraction)
{
    if (!(fraction > 0)) {
        return format_text("-");
    }
    return format_text(fraction < 0.0995 ? "%.2g%%" : "%.0f%%", 100 * fraction);
}

#include "report/sheet.h"

#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static char *format_threads(const char *count)
{
    return *count ? format_text("%s %s", count, strcmp(count, "1") == 0 ? "thread" : "threads")
                  : allocate(1, 1);
}

void sheet_add_heading(sheet *page, const char *name, const char *threads)
{
    words_take(&page->headings, one_line_copy(name));
    words_take(&page->threads, format_threads(threads));
}

char sheet_side(const sheet *page, size_t column)
{
    return column < page->text_columns ? 'l' : 'r';
}

void sheet_free(sheet *page)
{
    free(page->name);
    free(page->title);
    record_free(&page->captions);
    record_free(&page->headings);
    record_free(&page->threads);
    record_free(&page->body);
    record_free(&page->notes);
}

char *format_with_threads(const char *text, const char *threads, const char *usual)
{
    char *count = format_threads(strcmp(threads, usual) != 0 ? threads : "");
    char *joined = format_text("%s%s%s", text, *count ? ", " : "", count);
    free(count);
    return joined;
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

#include "formats/long_integers.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

static const char *skip_any(const char *at, const char *end, const char *characters)
{
    while (at < end && strchr(characters, *at)) {
        at++;
    }
    return at;
}

void long_integers_offer(long_integers *list, int64_t row, int64_t col, token number)
{
    if (!list) {
        return;
    }
    const char *end = number.start + number.length;
    const char *first = skip_any(number.start, end, "+-0");
    const char *point = skip_any(first, end, "0123456789");
    if (point - first > SHORT_INTEGER_DIGITS && skip_any(point, end, ".,0") == end) {
        list->items = grow(list->items, list->count, sizeof *list->items);
        list->items[list->count++] =
            (long_integer){row, col, format_text("%.*s", (int)(point - first), first)};
    }
}

void long_integers_free(long_integers *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].digits);
    }
    free(list->items);
    *list = (long_integers){0};
}

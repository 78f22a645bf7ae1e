#include "plan/settings.h"

#include "formats/real.h"
#include "support/memory.h"
#include "support/redirect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

static void append(setting *to, char *value)
{
    to->values = grow(to->values, to->count, sizeof *to->values);
    to->values[to->count++] = value;
}

static void clear(setting *item)
{
    for (size_t i = 0; i < item->count; i++) {
        free(item->values[i]);
    }
    free(item->values);
    item->values = NULL;
    item->count = 0;
}

bool parse_random_range(const char *text, int64_t *first, int64_t *last)
{
    AUTO_FREE char *copy = format_text("%s", text);
    char *rest = copy;
    return parse_integer(strsep(&rest, ":"), first) && rest &&
           parse_integer(strsep(&rest, ":"), last) && rest && strcasecmp(rest, "random") == 0;
}

static bool append_range(setting *to, char *range, failure *why)
{
    int64_t first = 0;
    int64_t last = 0;
    if (parse_random_range(range, &first, &last)) {
        append(to, format_text("%s", range));
        return (first >= 1 && last >= first) ||
               refuse(why, "a range must start at 1 or more, and rise");
    }
    const char *first_text = strsep(&range, ":");
    const char *last_text = strsep(&range, ":");
    const bool geometric = range && (*range == 'x' || *range == 'X');
    int64_t step = 1;
    if (!parse_integer(first_text, &first) || !parse_integer(last_text, &last) ||
        (range && !parse_integer(range + geometric, &step))) {
        return refuse(
            why, "a range is FIRST:LAST, FIRST:LAST:STEP, FIRST:LAST:xFACTOR or FIRST:LAST:random");
    }
    if (first < geometric || last < first || step < 1 + geometric) {
        return refuse(why, "a range must start at %d or more, and rise", geometric);
    }
    if (!geometric && (last - first) / step >= MAX_CASES - (int64_t)to->count) {
        return refuse(why, "the range has more than %d values", MAX_CASES);
    }
    for (int64_t value = first;; value = geometric ? value * step : value + step) {
        append(to, format_text("%" PRId64, value));
        if (value > (geometric ? last / step : last - step)) {
            return true;
        }
    }
}

/* A number with a point or an exponent is respelled, so that 1.0D+03 serves as 1000. */
static bool append_value(setting *to, const char *value, failure *why)
{
    enum { GROUP_DIGITS = 3 };
    const size_t length = strlen(value);
    if (to->count > 0 && *value == '0' && length == GROUP_DIGITS &&
        strspn(value, "0123456789") == length) {
        return refuse(why, "a comma separates values, so it cannot group thousands");
    }
    double number = 0;
    char respelled[REAL_TEXT_SIZE];
    if (strpbrk(value, ".eEdD") && !strpbrk(value, "xX") &&
        real_parse(&number, (token){value, length}, ASSAY_TYPE_F64, false, why)) {
        format_real(respelled, number, false);
        value = respelled;
    }
    append(to, format_text("%s", value));
    return true;
}

bool is_input_key(const char *key)
{
    return strcasecmp(key, "input") == 0 || strncasecmp(key, "input.", strlen("input.")) == 0;
}

/* A spreadsheet would take a cell that starts with one of these for a formula. */
static void append_path(setting *to, const char *path)
{
    append(to, format_text("%s%s", strchr("=+-@", *path) && path[1] ? "./" : "", path));
}

static setting *found_or_added(settings *list, const char *key)
{
    setting *item = (setting *)settings_find(list, key);
    if (!item) {
        list->items = grow(list->items, list->count, sizeof *list->items);
        item = &list->items[list->count++];
        *item = (setting){.key = format_text("%s", key)};
    }
    return item;
}

static setting *emptied(settings *list, const char *key)
{
    setting *item = found_or_added(list, key);
    clear(item);
    return item;
}

bool settings_put(settings *list, const char *key, const char *values, failure *why)
{
    const bool paths = is_input_key(key);
    setting *item = paths ? found_or_added(list, key) : emptied(list, key);
    /* The commas in a file's own name make no list. */
    const char *separators = paths && access(path_to_read(values), F_OK) == 0 ? "" : ",";
    AUTO_FREE char *copy = format_text("%s", values);
    bool fine = true;
    for (char *rest = copy; rest && fine;) {
        char *value = strsep(&rest, separators);
        if (!*value) {
            fine = refuse(why, "a value is missing");
        } else if (paths) {
            append_path(item, value);
        } else if (strchr(value, ':')) {
            fine = append_range(item, value, why);
        } else {
            fine = append_value(item, value, why);
        }
    }
    return fine || fail_at(why, "%.100s=%.100s", key, values);
}

bool settings_add(settings *list, const char *word, failure *why)
{
    const char *equals = strchr(word, '=');
    if (!equals || equals == word) {
        return refuse(why, "'%.100s' is not KEY=VALUES, as in n=64,128", word);
    }
    AUTO_FREE char *key = format_text("%.*s", (int)(equals - word), word);
    return settings_find(list, key) && !is_input_key(key)
               ? refuse(why, "%.100s is given twice; separate its values with commas", key)
               : settings_put(list, key, equals + 1, why);
}

bool settings_add_line(settings *list, char *line, failure *why)
{
    char *rest = NULL;
    for (const char *word = strtok_r(line, " \t", &rest); word;
         word = strtok_r(NULL, " \t", &rest)) {
        const bool spaced_option = strncmp(word, "--", 2) == 0 && !strchr(word, '=');
        const char *value = spaced_option ? strtok_r(NULL, " \t", &rest) : NULL;
        if (!(value ? settings_put(list, word, value, why) : settings_add(list, word, why))) {
            return false;
        }
    }
    return true;
}

void settings_override(settings *to, const settings *from)
{
    for (size_t i = 0; i < from->count; i++) {
        setting *item = emptied(to, from->items[i].key);
        for (size_t v = 0; v < from->items[i].count; v++) {
            append(item, format_text("%s", from->items[i].values[v]));
        }
    }
}

const setting *settings_find(const settings *list, const char *key)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcasecmp(list->items[i].key, key) == 0) {
            return &list->items[i];
        }
    }
    return NULL;
}

bool setting_integer(int64_t *value, const setting *item, size_t index, int64_t least, int64_t most,
                     failure *why)
{
    return !item ||
           (parse_integer(item->values[index], value) && *value >= least && *value <= most) ||
           refuse(why, "%s=%.100s is not a whole number from %lld to %lld", item->key,
                  item->values[index], (long long)least, (long long)most);
}

void settings_free(settings *list)
{
    for (size_t i = 0; i < list->count; i++) {
        clear(&list->items[i]);
        free(list->items[i].key);
    }
    free(list->items);
    *list = (settings){0};
}

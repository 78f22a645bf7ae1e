/* KEY=VALUES settings, as the command line, a suite or a problem's own list of cases gives them. */
#pragma once

#include "support/failure.h"
#include "support/numbers.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Far more than a machine could get through. */
enum { MAX_CASES = 1000000 };

typedef struct {
    char *key; /* options keep their dashes, as in "--budget" */
    char **values;
    size_t count;
} setting;

typedef struct {
    setting *items;
    size_t count;
} settings;

/* Whether it is KEY=VALUES rather than a path, which may hold an equals sign after a slash. */
static inline bool is_setting(const char *operand)
{
    return operand[strcspn(operand, "/=")] == '=';
}

/* Whether it is "input" or "input.ARRAY", whose values are paths. */
bool is_input_key(const char *key);

/* Reads FIRST:LAST:random, the one kind of range that is not spelled out. */
bool parse_random_range(const char *text, int64_t *first, int64_t *last);

/* Spells out lists and ranges, such as "63,64,65", "100:1000:100" and "1024:65536:x2". A key that
 * is already there is replaced, but paths are added to those that it has. */
bool settings_put(settings *list, const char *key, const char *values, failure *why);

/* Adds one KEY=VALUES setting. */
bool settings_add(settings *list, const char *word, failure *why);

/* Adds the settings of a line, which may also hold "--option VALUE". The line is overwritten. */
bool settings_add_line(settings *list, char *line, failure *why);

/* Copies `from` over `to`. */
void settings_override(settings *to, const settings *from);

const setting *settings_find(const settings *list, const char *key);
void settings_free(settings *list);

/* Its number of values. A setting that was not given, and so is NULL, has one: the default. */
static inline size_t setting_count(const setting *item)
{
    return item ? item->count : 1;
}

/* Reads value `index`, which must lie from `least` to `most`. A NULL item leaves `value` alone. */
bool setting_integer(int64_t *value, const setting *item, size_t index, int64_t least, int64_t most,
                     failure *why);

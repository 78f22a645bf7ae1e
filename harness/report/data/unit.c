#include "report/data/unit.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Of two with one size, the first is printed. The last is the Greek letter, not the micro sign. */
static const struct {
    const char *symbol;
    double size;
    const char *power; /* for units that are words */
} PREFIXES[] = {
    {"", 1, ""},
    {"k", 1e3, "10³ "},
    {"M", 1e6, "10⁶ "},
    {"G", 1e9, "10⁹ "},
    {"T", 1e12, "10¹² "},
    {"P", 1e15, "10¹⁵ "},
    {"m", 1e-3, "10⁻³ "},
    {"µ", 1e-6, "10⁻⁶ "},
    {"n", 1e-9, "10⁻⁹ "},
    {"Ki", .size = 0x1p10},
    {"Mi", .size = 0x1p20},
    {"Gi", .size = 0x1p30},
    {"Ti", .size = 0x1p40},
    {"u", .size = 1e-6},
    {"μ", .size = 1e-6},
};
enum { PREFIX_COUNT = sizeof PREFIXES / sizeof *PREFIXES };

/* Other names for a base unit, and their sizes in it. */
static const struct {
    const char *base, *name;
    double size;
} SYNONYMS[] = {
    {"flop/s", "flops", 1},  {"madd/s", "flop/s", 0.5}, {"madd/s", "flops", 0.5},
    {"madd/s", "op/s", 0.5}, {"bytes/s", "B/s", 1},     {"hashes/s", "H/s", 1},
};

static unit make_unit(const char *prefix, const char *name, double size)
{
    unit u = {.size = size};
    snprintf(u.text, sizeof u.text, "%s%s", prefix, name);
    return u;
}

unit unit_base(const char *base)
{
    return make_unit("", base, 1);
}

/* 0 if it is another unit. Case matters only in a symbol, where b is not B. */
static double size_in(const char *name, const char *base)
{
    const bool is_symbol = strcspn(base, "/") == 1;
    if ((is_symbol ? strcmp : strcasecmp)(name, base) == 0) {
        return 1;
    }
    for (size_t i = 0; i < sizeof SYNONYMS / sizeof *SYNONYMS; i++) {
        if (strcasecmp(SYNONYMS[i].base, base) == 0 && strcasecmp(SYNONYMS[i].name, name) == 0) {
            return SYNONYMS[i].size;
        }
    }
    return 0;
}

static bool takes_prefixes(const char *base)
{
    return *base && strcmp(base, "%") != 0;
}

bool unit_parse(unit *out, const char *text, const char *base)
{
    for (size_t i = 0; i < (takes_prefixes(base) ? PREFIX_COUNT : 1); i++) {
        const char *symbol = PREFIXES[i].symbol;
        const size_t length = strlen(symbol);
        const double size = strncmp(text, symbol, length) == 0 ? size_in(text + length, base) : 0;
        if (size > 0) {
            *out = make_unit(PREFIXES[i].size == 1e-6 ? "µ" : symbol, text + length,
                             size * PREFIXES[i].size);
            return true;
        }
    }
    return false;
}

/* One says GB/s and GFLOP/s, but not Gmatrices/s. */
unit unit_for(double value, const char *base)
{
    const bool is_flops = strcasecmp(base, "flop/s") == 0;
    const bool is_word = strcspn(base, "/") > 1 && !is_flops;
    const double exponent = 3 * fmax(-3, fmin(floor(log10(value) / 3), 5));
    for (size_t i = 0; takes_prefixes(base) && PREFIXES[i].power; i++) {
        if (round(log10(PREFIXES[i].size)) == exponent) {
            return make_unit(is_word ? PREFIXES[i].power : PREFIXES[i].symbol,
                             is_flops ? "FLOP/s" : base, PREFIXES[i].size);
        }
    }
    return unit_base(base);
}

/* The middle then lies from 0.33 to 333, which leaves values on both sides of it short. */
unit unit_for_range(double least, double most, const char *base)
{
    return unit_for(3 * sqrt(least * most), base);
}

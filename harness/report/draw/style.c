#include "report/draw/style.h"

#include "support/memory.h"
#include "support/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* From Okabe and Ito's and Paul Tol's colour-blind palettes. */
static const struct {
    const char *name;
    unsigned colour;
} COLOURS[] = {
    {"red", 0xD55E00},    {"blue", 0x0072B2},   {"green", 0x009E73}, {"pink", 0xCC79A7},
    {"orange", 0xE69F00}, {"indigo", 0x332288}, {"wine", 0x882255},  {"sky", 0x56B4E9},
    {"olive", 0x999933},  {"grey", 0x555555},   {"black", 0x000000},
};
enum { COLOUR_COUNT = sizeof COLOURS / sizeof *COLOURS };

/* Neighbours differ in shape and in filling, so that they stay apart in grey. */
static const struct {
    const char *name;
    int marker;
} MARKERS[MARKER_COUNT] = {
    {"circle", 7}, {"open-square", 4}, {"triangle", 9},  {"open-diamond", 12},  {"cross", 2},
    {"wedge", 11}, {"open-circle", 6}, {"square", 5},    {"open-triangle", 8},  {"diamond", 13},
    {"star", 3},   {"open-wedge", 10}, {"pentagon", 15}, {"open-pentagon", 14}, {"plus", 1},
};

/* cuda and cpu lie on top of the method they choose, so they are filled and the methods open. */
static const struct {
    const char *name;
    unsigned colour;
    int marker;
} BUILT_IN[] = {
    {"cuda", 0xD55E00, 7},          {"cuda-wgmma", 0x882255, 4},     {"cuda-mma", 0xE69F00, 8},
    {"cuda-sturm", 0xE69F00, 4},    {"cuda-lu", 0xE69F00, 4},        {"cuda-panels", 0x882255, 8},
    {"cuda-relay", 0xE69F00, 4},    {"cuda-quads", 0x882255, 8},     {"cuda-global", 0x117733, 6},
    {"cuda-host", 0xAA4499, 14},    {"cuda-baseline", 0xCC79A7, 11}, {"cpu", 0x0072B2, 13},
    {"cpu-gfni", 0x332288, 6},      {"cpu-avx512", 0x332288, 14},    {"cpu-avx2", 0x56B4E9, 10},
    {"cpu-portable", 0x44AA99, 12}, {"cpu-baseline", 0x999933, 11},  {"flint", 0x000000, 9},
    {"m4ri", 0x117733, 5},          {"m4rie", 0x117733, 5},          {"isa-l", 0x999933, 11},
    {"isa-l-avx2", 0x661100, 3},    {"lapack", 0x000000, 5},         {"lapack-sterf", 0x999933, 8},
    {"reference", 0x000000, 5},     {"cublas", 0x117733, 9},         {"cusolver", 0x117733, 9},
};

unsigned style_colour(size_t index)
{
    /* An odd multiplier gives each index its own colour, and the mask keeps it dark enough. */
    const unsigned scattered = (unsigned)index * 0x9E3779U & 0xBFBFBFU;
    return index < COLOUR_COUNT ? COLOURS[index].colour : scattered;
}

int style_marker(size_t index)
{
    return MARKERS[index % MARKER_COUNT].marker;
}

/* It has no marker if the name is not listed. */
static line_style built_in_style(const char *name)
{
    for (size_t i = 0; i < sizeof BUILT_IN / sizeof *BUILT_IN; i++) {
        if (strcmp(BUILT_IN[i].name, name) == 0) {
            return (line_style){BUILT_IN[i].colour, .marker = BUILT_IN[i].marker};
        }
    }
    return (line_style){0};
}

/* A plug-in's variants take, in their order, the styles that no built-in one beside them has. */
line_style style_of_variant(const string_list *variants, const char *name)
{
    if (built_in_style(name).marker) {
        return built_in_style(name);
    }
    bool is_taken[COLOUR_COUNT] = {false};
    size_t index = 0;
    const size_t position = strings_find(variants, name);
    for (size_t v = 0; v < variants->count; v++) {
        const line_style other = built_in_style(variants->items[v]);
        index += !other.marker && v < position;
        for (size_t i = 0; other.marker && i < COLOUR_COUNT; i++) {
            is_taken[i] |= other.colour == style_colour(i);
        }
    }
    for (size_t i = 0; i <= index && i < COLOUR_COUNT; i++) {
        index += is_taken[i];
    }
    return (line_style){style_colour(index), .marker = style_marker(index)};
}

static bool parse_word(line_style *style, const char *word, failure *why)
{
    if (*word == '#' && strlen(word) == 7 && strspn(word + 1, "0123456789abcdefABCDEF") == 6) {
        style->colour = (unsigned)strtoul(word + 1, NULL, 16);
        return true;
    }
    name_list valid = {"#RRGGBB"};
    for (size_t i = 0; i < COLOUR_COUNT; i++) {
        if (strcmp(COLOURS[i].name, word) == 0) {
            style->colour = COLOURS[i].colour;
            return true;
        }
        name_list_add(&valid, COLOURS[i].name);
    }
    for (size_t i = 0; i < MARKER_COUNT; i++) {
        if (strcmp(MARKERS[i].name, word) == 0) {
            style->marker = MARKERS[i].marker;
            return true;
        }
        name_list_add(&valid, MARKERS[i].name);
    }
    return fail_unknown(why, "colour or marker", word, &valid);
}

bool style_parse(line_style *style, const char *text, failure *why)
{
    AUTO_FREE char *copy = format_text("%s", text);
    bool fine = true;
    for (char *rest = copy; fine && rest;) {
        fine = parse_word(style, strsep(&rest, ","), why);
    }
    style->is_chosen = true;
    return fine;
}

unsigned colour_at_grey(unsigned colour, double grey)
{
    static const double weights[] = {0.114, 0.587, 0.299}; /* of blue, green and red in luma */
    double luma = 0;
    for (int i = 0; i < 3; i++) {
        luma += weights[i] * (colour >> 8 * i & 0xFF) / 0xFF;
    }
    const double toward = grey > luma; /* white, or black */
    const double share = (grey - luma) / (toward - luma);
    unsigned blend = 0;
    for (int i = 0; i < 3; i++) {
        const double part = colour >> 8 * i & 0xFF;
        blend |= (unsigned)lround(part + share * (toward * 0xFF - part)) << 8 * i;
    }
    return blend;
}

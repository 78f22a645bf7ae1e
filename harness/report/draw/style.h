/* Colours, markers and dashes. */
#pragma once

#include "support/failure.h"
#include "support/string_list.h"

typedef struct {
    unsigned colour; /* 0xRRGGBB */
    int marker;      /* gnuplot's point type, or 0 for none */
    int dashes;      /* 0 is solid */
    bool is_chosen;  /* by the user */
} line_style;

enum { MARKER_COUNT = 15, DASH_COUNT = 8, RING_MARKER = 6 };

/* Colours and markers in the order in which they are given out. There is no end to the colours. */
unsigned style_colour(size_t index);
int style_marker(size_t index);

/* The style of one of a problem's variants, which is the same in all its figures. */
line_style style_of_variant(const string_list *variants, const char *name);

/* Changes a style as "COLOUR", "MARKER" or "COLOUR,MARKER" says. */
bool style_parse(line_style *style, const char *text, failure *why);

/* The colour, made lighter or darker until it prints as this grey, from 0 for black to 1. */
unsigned colour_at_grey(unsigned colour, double grey);

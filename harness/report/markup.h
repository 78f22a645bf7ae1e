/* What the writers of Markdown, LaTeX and HTML share. */
#pragma once

#include <stdio.h>

/* A list of these ends with one of all zeros. */
typedef struct {
    const char *text, *spelling;
} escape;

/* Writes `text` so that none of it is taken for markup, between two pieces that are. */
void markup_put(FILE *out, const escape *escapes, const char *before, const char *text,
                const char *after);

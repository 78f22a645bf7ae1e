/* The figures of one kind against one axis, one for each slice, and the rows that go into each. */
#pragma once

#include "report/grid.h"

#include <stdio.h>

typedef struct {
    const char *name; /* of the script, and in the figure's file name */
    bool (*is_point)(const grid *layout, const dataset_row *row);
    size_t fewest_sizes;
    bool compares;    /* past the first slice, drawn only for several variants */
    bool by_any_axis; /* also drawn against axes other than the size */
    bool has_panels;  /* against the size, one for each family */
} figure_kind;

typedef struct {
    const figure_kind *kind;
    const grid *layout;
    slices slicing;
} album;

/* The values along the axis at which a slice has a point. */
size_t album_count_sizes(const album *set, size_t slice);

bool album_has_one_variant(const album *set, size_t slice);

/* Writes the data that the kind's script draws. */
void album_write(FILE *out, const album *set, size_t slice, const char *title);

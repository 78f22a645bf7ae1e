/* The kinds of figure, and how each makes series of a slice's rows. */
#pragma once

#include "report/kinds/view.h"

typedef enum {
    KIND_RATE,
    KIND_TIME,
    KIND_SHARE,
    KIND_SPEEDUP,
    KIND_TRANSFERS,
    KIND_ERROR,
    KIND_BARS,
    KIND_SCALING,
    KIND_ROOFLINE,
    KIND_ENERGY,
    KIND_TUNING,
    KIND_SCATTER,
    KIND_COUNT
} kind_id;

typedef void series_maker(figure *f, view *v);

typedef struct {
    const char *name;
    series_maker *add_series;
    const quantity *y;    /* NULL for errors */
    const char *x;        /* the only column that it is drawn against, if there is one */
    const char *needs[3]; /* columns without which a row has no point, besides its quantity's */
    const char *mixes;    /* a pattern of the case keys that may vary within a series */
    bool takes_any_y;
    bool has_levels; /* a row with no value of x is drawn from edge to edge */
    bool has_groups; /* x names groups, even if it is a number */
    bool shows_trials;
} figure_kind;

extern const figure_kind KINDS[KIND_COUNT];

/* NULL after a failure. */
const figure_kind *kind_named(const char *name, failure *why);

bool kind_mixes(const figure_kind *kind, const char *key);

/* The first that the kind needs and the row lacks, or NULL. */
const char *lacking_column(const figure_kind *kind, const data_row *row);

/* Whether a row has the time or the error that the kind is about, and a place on the x axis. */
bool is_measured(const figure_kind *kind, const choices *chosen, const dataset *data, const char *x,
                 const data_row *row);

/* The slice that stands for the measured ones among these rows: the longest, with seeds pooled. The
 * set is empty if there are none. */
slice_set main_slice(const figure_kind *kind, const choices *chosen, const dataset *data,
                     row_list rows, const char *x);

/* A slice's series and axes, with captions of the shared settings and the hardware. */
figure figure_of(const figure_kind *kind, const choices *chosen, const slice_set *slices,
                 const slice *one);

series_maker add_curves, add_speedups, add_transfers, add_errors, add_bars, add_scaling,
    add_roofline, add_energy, add_tuning, add_scatter;

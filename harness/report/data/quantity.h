/* What can be drawn, tabulated or claimed of a row, each with its 95% interval. */
#pragma once

#include "report/data/rows.h"

/* The value is NaN if there is none. */
typedef struct {
    double value, low, high;
} estimate;

typedef enum {
    QUANTITY_TIME,
    QUANTITY_TOTAL,
    QUANTITY_DEVICE,
    QUANTITY_RATE,
    QUANTITY_ARITHMETIC,
    QUANTITY_BANDWIDTH,
    QUANTITY_SHARE,
    QUANTITY_SPEEDUP,
    QUANTITY_EFFICIENCY,
    QUANTITY_ENERGY,
    QUANTITY_POWER,
    QUANTITY_WORKSPACE,
    QUANTITY_INTENSITY,
    QUANTITY_COUNT
} quantity_id;

typedef struct {
    const char *name, *label;
    const char *unit;  /* NULL for that of the rows' work, which quantity_unit gives */
    const char *needs; /* the column, without which a timed row has none */
    estimate (*of)(const data_row *row, const data_row *rival);
    bool less_is_better;
    bool is_ratio;    /* over a rival */
    bool has_ceiling; /* which ceiling_fraction gives */
} quantity;

extern const quantity QUANTITIES[QUANTITY_COUNT];

/* NULL after a failure. */
const quantity *quantity_named(const char *name, failure *why);

const char *quantity_unit(const quantity *q, const data_row *row);

/* Whether it is a ratio, and these are the very rows that it is over. */
bool is_ratio_to_itself(const quantity *q, row_list rows);

/* A quantity, and if it is a ratio the rival that it is over. */
typedef struct {
    const quantity *quantity;
    rival_role rival;
} measure;

estimate measure_row(measure m, const data_row *row);

/* Whether the row's time is doubtful, or that of the rival that the measure rests on. */
bool measure_is_doubtful(measure m, const data_row *row);

/* The median over the rows that have a value, such as those of several seeds. Its interval covers
 * both the scatter among the rows and a typical row's own interval. */
estimate measure_pool(measure m, row_list rows);

/* Of independent estimates. */
estimate geometric_mean(const estimate *parts, size_t count);

/* How many times as fast as its rival a row is. Both must have times. */
estimate speedup_over(const data_row *row, const data_row *rival);

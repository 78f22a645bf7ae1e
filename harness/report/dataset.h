/* One problem's rows from every folder, checked and described by one list of keys. */
#pragma once

#include "report/source.h"

typedef struct {
    const source *folder;
    const table *csv;
    size_t index;      /* in `csv` */
    const char **keys; /* a value for each of the dataset's keys */
    const char *variant;
    const char *threads; /* empty on a GPU */
    double size;         /* NAN if it is not given, like those below */
    double median_s;
    double rate;
    double bound;
} dataset_row;

typedef struct {
    const char *problem;
    words keys;        /* the columns that tell cases apart: the axes, then family and the rest */
    size_t axis_count; /* the first axis is the size */
    dataset_row *rows; /* in the order of the folders and their files */
    size_t row_count;
    bool is_exact; /* no row has a bound above 0 */
} dataset;

/* The result points into `problem` and `folders`. Call `dataset_free` even after a failure. */
bool dataset_gather(dataset *out, const char *problem, const source *folders, size_t count,
                    failure *why);

void dataset_free(dataset *data);

/* Any column of a row, by name. */
const char *dataset_text(const dataset_row *row, const char *column);

bool dataset_is(const dataset_row *row, const char *column, const char *text);

/* The unit of the errors. If the folders disagree, it names them all. The caller frees it. */
char *dataset_error_unit(const dataset *data);

/* What tables and figures are made from. */
#pragma once

#include "report/data/rows.h"
#include "support/names.h"

/* One problem's rows from every folder, without those that are superseded. */
typedef struct {
    const char *problem;
    json_t *description;
    char *error_unit;      /* if the folders disagree, it names them all */
    string_list case_keys; /* the axes, of which the first is the size, then family and the rest */
    size_t axis_count;
    string_list variant_keys; /* the columns that tell a case's rows apart */
    string_list variants;
    data_row *storage;
    size_t stored_count;
    row_list rows;   /* in the order of the folders and their files */
    row_list trials; /* those of a tuning, and the rows that fold_configurations took out */
    bool is_exact;   /* no row has a bound above 0 */
} dataset;

/* The result points into `problem` and `folders`. Call dataset_free even after a failure. */
bool dataset_gather(dataset *out, const char *problem, const report_folder *folders, size_t count,
                    failure *why);
void dataset_free(dataset *data);

/* Puts the trials among the rows, for a figure of tuning. */
void dataset_restore_trials(dataset *data);

name_list dataset_variant_names(const dataset *data);

/* The same row, to be changed. */
data_row *dataset_edit(dataset *data, const data_row *row);

/* An axis's entry in the description, or NULL. */
const json_t *dataset_axis(const dataset *data, const char *name);

/* Everything that a report has read. */
typedef struct {
    report_folder *folders;
    size_t folder_count;
    string_list known; /* the problems that the runs could have measured */
    string_list names; /* those, and then any others that the folders have */
    dataset *problems; /* one a name; that of a problem which no folder has is empty */
    size_t problem_count;
} report_data;

/* Call report_data_free even after a failure. */
bool report_data_load(report_data *out, char *const *paths, size_t count, failure *why);
void report_data_free(report_data *all);

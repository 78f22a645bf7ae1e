/* The columns of a problem's two CSV files. The manifest names its axes, which are columns too. */
#pragma once

#include "device/machine.h"
#include "engine/outcome.h"
#include "results/table.h"

typedef enum { TABLE_ROWS, TABLE_SAMPLES, TABLE_KINDS } table_kind;

/* The axes and the first three kinds are a row's key, in the order in which they name it. */
typedef enum {
    KEY_INPUT,
    KEY_VARIANT,
    KEY_CONDITION, /* of the measurement; a row's name leaves it out at its default */
    KEY_IMPLIED,   /* by the other keys */
    MEASURE,
} column_kind;

typedef struct {
    const char *run_id;
    const machine *machine;
    bool timed;
} row_origin;

/* The caller frees what these four return. A row's name is "PROBLEM AXIS=VALUE... variant=V". */
char *schema_path(const char *folder, const char *problem, table_kind kind);
string_list schema_axes(const assay_problem *problem);
string_list schema_header(const string_list *axes, table_kind kind);
char *schema_row_name(const char *problem, const string_list *axes, const table *csv, size_t row,
                      const string_list *omitted_keys);

/* Appends the names of the columns of one kind. */
void schema_add_keys(string_list *names, column_kind kind);

bool schema_has(const char *name);

/* A key's usual value, or "". */
const char *schema_default(const char *name);

tuning_part schema_tuning(const string_list *axes, const table *csv, size_t row);

/* Refuses a file of rows that lacks a column which all readers need, or has text for a number. */
bool schema_check(const table *csv, const string_list *axes, failure *why);

/* Whether a line has the key of this planned row. */
bool schema_matches(const table *csv, size_t line, const problem_case *test_case,
                    const planned_row *row);

/* Appends a case's lines, after the header if the file is empty. */
void schema_write(FILE *file, table_kind kind, const row_origin *origin,
                  const planned_case *planned, const outcome *results);

/* The time at which a row's ceiling_fraction would be 1, or 0 if it has none. */
double row_roofline(const machine *here, const problem_case *test_case, const planned_row *row);

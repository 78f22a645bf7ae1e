/* The lines of a problem's two CSV files. */
#pragma once

#include "device/machine.h"
#include "engine/outcome.h"
#include "results/table.h"

typedef enum { TABLE_ROWS, TABLE_SAMPLES, TABLE_KINDS } table_kind;

typedef struct {
    const char *run_id;
    const machine *machine;
    bool timed;
} row_origin;

/* The caller frees what these three return. */
char *columns_path(const char *folder, const char *problem, table_kind kind);
table_record columns_header(const problem_case *of, table_kind kind);

/* The cells that open a line in both files, and say which row it belongs to. */
table_record columns_key(const problem_case *of, const planned_row *row);

/* The time at which a row's ceiling_fraction would be 1, or 0 if it has none. */
double columns_roofline(const machine *here, const problem_case *of, const planned_row *row);

/* Writes a case's lines. */
void columns_put(FILE *file, table_kind kind, const row_origin *origin, const planned_case *planned,
                 const outcome *rows);

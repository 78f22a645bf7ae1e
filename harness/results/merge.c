#include "results/merge.h"

#include "formats/output_file.h"
#include "results/kept.h"
#include "results/lock.h"
#include "support/memory.h"

#include <stdlib.h>
#include <unistd.h>

/* One problem, from every folder that has rows of it. */
typedef struct {
    const stored_problem **sources;
    size_t count;
} merged_problem;

typedef struct {
    FILE *file;
    string_list header;
    size_t last_line; /* of the present source's samples; any after it have no row */
} line_writer;

static bool check_timed_once(stored_row *const *ranked, failure *why)
{
    for (const stored_row *timed = NULL; *ranked; ranked++) {
        const stored_row *row = *ranked;
        if (row->samples_claimed && timed && strcmp(timed->name, row->name) == 0) {
            return refuse(why, "%s:%zu and %s:%zu both time %s", timed->csv->path, timed->line,
                          row->csv->path, row->line, row->name);
        }
        timed = row->samples_claimed ? row : timed;
    }
    return true;
}

/* Every column that a source has: assay's own in their usual order, and then the rest. */
static string_list merge_headers(merged_problem all, table_kind kind)
{
    CLEANUP(strings_free) string_list axes = {0};
    CLEANUP(strings_free) string_list present = {0};
    for (size_t i = 0; i < all.count; i++) {
        strings_include_all(&axes, &all.sources[i]->axes);
        const table *csv = &all.sources[i]->tables[kind];
        strings_include_all(
            &present, &(string_list){csv->header.items, csv->header.count - csv->added_columns});
    }
    CLEANUP(strings_free) string_list usual = schema_header(&axes, kind);
    string_list header = {0};
    for (size_t i = 0; i < usual.count; i++) {
        if (strings_has(&present, usual.items[i])) {
            strings_add(&header, usual.items[i]);
        }
    }
    strings_include_all(&header, &present);
    return header;
}

static void put_header(const line_writer *to)
{
    string_list cells = {0};
    strings_add_all(&cells, &to->header);
    table_put_line(to->file, cells);
}

static void copy_line(const line_writer *to, const table *csv, size_t row)
{
    string_list cells = {0};
    for (size_t i = 0; i < to->header.count; i++) {
        strings_add(&cells, table_text(csv, row, to->header.items[i]));
    }
    table_put_line(to->file, cells);
}

static void copy_rows(line_writer *to, merged_problem all, bool superseded)
{
    for (size_t i = 0; i < all.count; i++) {
        for (size_t r = 0; r < all.sources[i]->row_count; r++) {
            if (all.sources[i]->rows[r].superseded == superseded) {
                copy_line(to, &all.sources[i]->tables[TABLE_ROWS], r);
            }
        }
    }
}

static bool copy_sample(const table *csv, size_t row, void *context, failure *why)
{
    (void)why;
    const line_writer *to = context;
    if (csv->rows[row].line <= to->last_line) {
        copy_line(to, csv, row);
    }
    return true;
}

/* The samples can be far larger than the rows, so they go from file to file. */
static bool copy_samples(line_writer *to, const stored_problem *source, failure *why)
{
    to->last_line = 0;
    for (const stored_row *row = source->rows; row < source->rows + source->row_count; row++) {
        if (row->last_sample_line > to->last_line) {
            to->last_line = row->last_sample_line;
        }
    }
    CLEANUP(table_free) table csv = {0};
    return to->last_line == 0 ||
           table_scan(&csv, source->tables[TABLE_SAMPLES].path,
                      (table_reading){source->cut_short, copy_sample, to}, why);
}

static bool write_table(const char *path, merged_problem all, table_kind kind, failure *why)
{
    line_writer to = {.header = merge_headers(all, kind)};
    output_file file;
    bool fine = to.header.count == 0 || output_file_open(&file, path, why);
    if (fine && to.header.count > 0) {
        to.file = file.stream;
        put_header(&to);
        if (kind == TABLE_ROWS) {
            /* Other readers may take the last of a repeated row. */
            copy_rows(&to, all, true);
            copy_rows(&to, all, false);
        }
        for (size_t i = 0; fine && kind == TABLE_SAMPLES && i < all.count; i++) {
            fine = copy_samples(&to, all.sources[i], why);
        }
        fine = output_file_close(&file, fine && !ferror(to.file), fine ? why : &(failure){0});
    }
    strings_free(&to.header);
    return fine;
}

/* `written` gets the path of each new file. */
static bool write_problem(string_list *written, const char *out, const char *name,
                          const stored_folder *folders, size_t count, failure *why)
{
    merged_problem all = {.sources = allocate(count, sizeof(stored_problem *))};
    for (size_t f = 0; f < count; f++) {
        const stored_problem *source = stored_find(&folders[f], name);
        if (source && source->row_count > 0) {
            all.sources[all.count++] = source;
        }
    }
    bool fine = true;
    for (table_kind kind = TABLE_ROWS; fine && kind < TABLE_KINDS; kind++) {
        AUTO_FREE char *path = schema_path(out, name, kind);
        fine = lock_check_absent(format_text("%s", path), "", why) &&
               write_table(path, all, kind, why);
        if (fine) {
            strings_add(written, path);
        }
    }
    free(all.sources);
    return fine;
}

bool merge_write(const char *out, const stored_folder *folders, size_t count, failure *why)
{
    json_auto_t *runs = json_array();
    CLEANUP(strings_free) string_list names = {0};
    for (const stored_folder *folder = folders; folder < folders + count; folder++) {
        json_array_extend(runs, folder->runs);
        for (size_t i = 0; i < folder->problem_count; i++) {
            strings_include(&names, folder->problems[i].name);
        }
    }
    folder_lock lock = {0};
    CLEANUP(strings_free) string_list written = {0};
    AUTO_FREE stored_row **ranked = stored_rank(folders, count);
    bool fine = check_timed_once(ranked, why) && lock_take(&lock, out, why) &&
                lock_check_absent(runs_path(out), "", why);
    for (size_t i = 0; fine && i < names.count; i++) {
        fine = write_problem(&written, out, names.items[i], folders, count, why);
    }
    for (size_t i = 0; fine && i < count; i++) {
        fine = kept_copy(out, folders[i].path, why);
    }
    /* The manifest comes last, so that half a merge never opens as results. */
    fine = fine && runs_write(out, runs, why);
    for (size_t i = 0; !fine && i < written.count; i++) {
        unlink(written.items[i]);
    }
    lock_release(&lock);
    return fine;
}

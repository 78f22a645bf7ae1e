#include "results/merge.h"

#include "formats/output_file.h"
#include "results/lock.h"
#include "support/memory.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const stored_row *row; /* first, for stored_order */
    const table *csv;
    size_t index;    /* in `csv` */
    size_t position; /* among the rows of all the folders */
    bool outranked;
} entry;

/* One problem, from every folder that has it. */
typedef struct {
    const stored_problem **sources;
    size_t source_count;
    entry *entries;
    size_t entry_count;
} joint;

typedef struct {
    FILE *file;
    table_record header;
    size_t last_line; /* to copy from the present source */
} copier;

/* Readers take the last of a repeated row, so the less telling ones go first. */
static int writing_order(const void *a, const void *b)
{
    const entry *x = a;
    const entry *y = b;
    return x->outranked != y->outranked ? y->outranked - x->outranked
                                        : (x->position > y->position) - (x->position < y->position);
}

static bool order_entries(entry *entries, size_t count, failure *why)
{
    qsort(entries, count, sizeof *entries, stored_order);
    const entry *timed = NULL;
    for (entry *e = entries; e < entries + count; e++) {
        e->outranked = e + 1 < entries + count && strcmp(e->row->words, e[1].row->words) == 0;
        if (e->row->samples_claimed && timed && strcmp(timed->row->words, e->row->words) == 0) {
            return fail(why, EXIT_BAD_INPUT, "%s:%zu and %s:%zu both time %s", timed->csv->path,
                        timed->row->line, e->csv->path, e->row->line, e->row->words);
        }
        timed = e->row->samples_claimed ? e : timed;
    }
    qsort(entries, count, sizeof *entries, writing_order);
    return true;
}

static joint gather(const char *name, const stored_folder *folders, size_t count)
{
    joint all = {.sources = allocate(count, sizeof(stored_problem *))};
    for (size_t f = 0; f < count; f++) {
        const stored_problem *source = stored_find(&folders[f], name);
        for (size_t i = 0; source && i < source->row_count; i++) {
            all.entries = grow(all.entries, all.entry_count, sizeof *all.entries);
            all.entries[all.entry_count] = (entry){&source->rows[i], &source->tables[TABLE_ROWS], i,
                                                   .position = all.entry_count};
            all.entry_count++;
        }
        if (source && source->row_count > 0) {
            all.sources[all.source_count++] = source;
        }
    }
    return all;
}

/* A column that only some releases have goes after the one that it follows there, which keeps the
 * axes together. */
static void add_columns(table_record *header, const table_record *more)
{
    size_t next = 0;
    for (size_t i = 0; i < more->count; i++) {
        size_t place = record_find(header, more->cells[i]);
        if (place == header->count) {
            record_add(header, more->cells[i]);
            char *added = header->cells[place];
            memmove(header->cells + next + 1, header->cells + next, (place - next) * sizeof added);
            header->cells[place = next] = added;
        }
        next = place + 1;
    }
}

static bool copy_row(const table *csv, size_t row, void *context, failure *why)
{
    (void)why;
    const copier *to = context;
    for (size_t i = 0; csv->rows[row].line <= to->last_line && i < to->header.count; i++) {
        table_put_cell(to->file, table_text(csv, row, to->header.cells[i]));
        fputs(i + 1 < to->header.count ? "," : "\r\n", to->file);
    }
    return true;
}

/* The samples can be far larger than the rows, so they go from file to file. */
static bool copy_samples(copier *to, const stored_problem *source, failure *why)
{
    to->last_line = 0;
    for (const stored_row *row = source->rows; row < source->rows + source->row_count; row++) {
        if (row->last_sample_line > to->last_line) {
            to->last_line = row->last_sample_line;
        }
    }
    table csv;
    const bool fine = table_scan(&csv, source->tables[TABLE_SAMPLES].path,
                                 (table_reading){source->cut_short, copy_row, to}, why);
    table_free(&csv);
    return fine;
}

static bool copy_lines(copier *to, const joint *all, table_kind kind, failure *why)
{
    record_put(to->file, &to->header, "\r\n");
    for (size_t i = 0; kind == TABLE_ROWS && i < all->entry_count; i++) {
        copy_row(all->entries[i].csv, all->entries[i].index, to, why);
    }
    for (size_t i = 0; kind == TABLE_SAMPLES && i < all->source_count; i++) {
        if (all->sources[i]->tables[kind].header.count && !copy_samples(to, all->sources[i], why)) {
            return false;
        }
    }
    return true;
}

static bool write_table(const char *path, const joint *all, table_kind kind, failure *why)
{
    copier to = {.last_line = SIZE_MAX};
    for (size_t i = 0; i < all->source_count; i++) {
        add_columns(&to.header, &all->sources[i]->tables[kind].header);
    }
    output_file file;
    bool fine = to.header.count == 0 || output_file_open(&file, path, why);
    if (fine && to.header.count > 0) {
        to.file = file.stream;
        fine = copy_lines(&to, all, kind, why);
        fine = output_file_close(&file, fine && !ferror(to.file), fine ? why : &(failure){0});
    }
    record_free(&to.header);
    return fine;
}

/* `written` gets the path of each new file. */
static bool write_problem(table_record *written, const char *out, const char *name, joint all,
                          failure *why)
{
    bool fine = !all.entries || order_entries(all.entries, all.entry_count, why);
    for (table_kind kind = TABLE_ROWS; fine && kind < TABLE_KINDS; kind++) {
        char *path = columns_path(out, name, kind);
        fine = lock_check_absent(format_text("%s", path), "", why) &&
               write_table(path, &all, kind, why);
        if (fine) {
            record_add(written, path);
        }
        free(path);
    }
    free(all.entries);
    free(all.sources);
    return fine;
}

bool merge_write(const char *out, const stored_folder *folders, size_t count, failure *why)
{
    json_t *runs = json_array();
    table_record names = {0};
    for (const stored_folder *folder = folders; folder < folders + count; folder++) {
        json_array_extend(runs, folder->runs);
        for (size_t i = 0; i < folder->problem_count; i++) {
            record_include(&names, folder->problems[i].name);
        }
    }
    folder_lock lock = {0};
    table_record written = {0};
    bool fine = lock_take(&lock, out, why) && lock_check_absent(runs_path(out), "", why);
    for (char **name = names.cells; fine && name < names.cells + names.count; name++) {
        fine = write_problem(&written, out, *name, gather(*name, folders, count), why);
    }
    /* The manifest comes last, so that half a merge never opens as results. */
    fine = fine && runs_write(out, runs, why);
    for (size_t i = 0; !fine && i < written.count; i++) {
        unlink(written.cells[i]);
    }
    lock_release(&lock);
    record_free(&written);
    record_free(&names);
    json_decref(runs);
    return fine;
}

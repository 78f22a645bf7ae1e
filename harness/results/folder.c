#include "results/folder.h"

#include "engine/statistics.h"
#include "results/manifest.h"
#include "support/memory.h"
#include "support/paths.h"

#include <csv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

static const char ROW_COLUMNS[] =
    "status,check,error,bound,samples,throttled,median_s,min_s,ci_low_s,"
    "ci_high_s,total_s,rate,rate_unit,ceiling_fraction,workspace_bytes,run_id,note";
static const char SAMPLE_COLUMNS[] = "sample,seconds,throttled,run_id";

static char *manifest_path(const char *folder)
{
    return format_text("%s/manifest.json", folder);
}

static char *table_path(const char *folder, const assay_problem *problem, bool samples)
{
    return format_text("%s/%s%s.csv", folder, problem->name, samples ? ".samples" : "");
}

/* Frees the path. */
static bool check_absent(char *path, failure *why)
{
    const bool absent =
        access(path, F_OK) != 0 ||
        fail(why, EXIT_BAD_INPUT, "%s is already there; choose another folder for --out", path);
    free(path);
    return absent;
}

bool folder_check(const char *path, const plan *work, failure *why)
{
    bool fine = check_absent(manifest_path(path), why);
    for (size_t i = 0; fine && i < work->count; i++) {
        const assay_problem *problem = work->cases[i].of.problem;
        if (i == 0 || problem != work->cases[i - 1].of.problem) {
            fine = check_absent(table_path(path, problem, false), why) &&
                   check_absent(table_path(path, problem, true), why);
        }
    }
    return fine && make_folder(path, why);
}

bool folder_create(results_folder *folder, const char *path, const plan *work, char *const *command,
                   const catalog *known, const machine *here, failure *why)
{
    *folder = (results_folder){.path = path, .machine = here, .timed = work->timed};
    uint32_t salt = 0;
    struct tm utc;
    if (getentropy(&salt, sizeof salt) != 0) {
        return fail_errno(why, "a random run_id");
    }
    const size_t length = strftime(folder->run_id, sizeof folder->run_id, "%Y%m%dT%H%M%SZ",
                                   gmtime_r(&(time_t){time(NULL)}, &utc));
    snprintf(folder->run_id + length, sizeof folder->run_id - length, "-%08" PRIx32, salt);

    /* Of two sweeps that start together, only one gets to create the file. */
    char *manifest = manifest_path(path);
    FILE *claim = fopen(manifest, "wx");
    const bool fine = (claim && fclose(claim) == 0)
                          ? manifest_write(manifest, folder->run_id, command, known, here, why)
                          : fail_errno(why, manifest);
    free(manifest);
    return fine;
}

static void put_text(FILE *file, const char *text)
{
    if (strpbrk(text, ",\"\r\n")) {
        csv_fwrite(file, text, strlen(text));
    } else {
        fputs(text, file);
    }
}

static void put_header(FILE *file, const problem_case *of, const char *columns)
{
    fputs("problem,variant,role,device,threads,cache,", file);
    for (size_t i = 0; i < of->value_count; i++) {
        fprintf(file, "%s,", of->values[i].axis);
    }
    fprintf(file, "family,input,seed,%s\r\n", columns);
}

/* The columns that say which row this is. */
static void put_key(FILE *file, const problem_case *of, const planned_row *row)
{
    const assay_variant *variant = row->variant;
    fprintf(file, "%s,%s,%s,%s,", of->problem->name, variant->name, role_name(variant->role),
            device_name(variant->memory));
    if (variant->memory == ASSAY_MEMORY_HOST) {
        fprintf(file, "%d", row->threads);
    }
    fprintf(file, ",%s,", row->warm ? "warm" : "cold");
    for (size_t i = 0; i < of->value_count; i++) {
        put_text(file, of->values[i].text);
        fputc(',', file);
    }
    fprintf(file, "%s,,%" PRIu64 ",", of->family->name, of->seed);
}

/* From samples to ceiling_fraction. */
static void put_times(FILE *file, const machine *here, const problem_case *of,
                      const planned_row *row, const outcome *result)
{
    size_t throttled = 0;
    for (size_t i = 0; i < result->sample_count; i++) {
        throttled += result->throttled[i];
    }
    const summary_statistics s = summarise(result->seconds, result->sample_count);
    const double rate = s.median > 0 ? of->layout.work / s.median : 0;
    fprintf(file, "%zu,%zu,%.6g,%.6g,%.6g,%.6g,%.6g,%.6g,", result->sample_count, throttled,
            s.median, s.least, s.low, s.high, s.median + result->transfer_seconds, rate);
    put_text(file, of->problem->rate_unit);
    fputc(',', file);
    const double most =
        machine_ceiling(here, of->layout.ceiling, row->variant->memory) * row->threads;
    if (most > 0) {
        const double work = of->layout.ceiling_work > 0 ? of->layout.ceiling_work : of->layout.work;
        fprintf(file, "%.6g", s.median > 0 ? work / s.median / most : 0);
    }
}

static void put_row(FILE *file, const results_folder *folder, const problem_case *of,
                    const planned_row *row, const outcome *result)
{
    put_key(file, of, row);
    fprintf(file, "%s,", status_name(result->status));
    put_text(file, result->verdict.check);
    if (*result->verdict.check) {
        fprintf(file, ",%.17g,%.17g,", result->verdict.error, result->verdict.bound);
    } else {
        fputs(",,,", file);
    }
    if (result->status == ROW_PASS && folder->timed) {
        put_times(file, folder->machine, of, row, result);
    } else {
        fputs(",,,,,,,,,", file);
    }
    fputc(',', file);
    if (result->status == ROW_PASS && result->workspace_bytes > 0) {
        fprintf(file, "%zu", result->workspace_bytes);
    }
    fprintf(file, ",%s,", folder->run_id);
    put_text(file, result->verdict.note);
    fputs("\r\n", file);
}

static void put_samples(FILE *file, const results_folder *folder, const problem_case *of,
                        const planned_row *row, const outcome *result)
{
    for (size_t i = 0; result->status == ROW_PASS && i < result->sample_count; i++) {
        put_key(file, of, row);
        fprintf(file, "%zu,%.6g,%d,%s\r\n", i, result->seconds[i], result->throttled[i],
                folder->run_id);
    }
}

static bool append(const results_folder *folder, const planned_case *planned, const outcome *rows,
                   bool samples, failure *why)
{
    char *path = table_path(folder->path, planned->of.problem, samples);
    FILE *file = fopen(path, "a");
    bool fine = file != NULL;
    if (file) {
        if (ftell(file) == 0) {
            put_header(file, &planned->of, samples ? SAMPLE_COLUMNS : ROW_COLUMNS);
        }
        for (size_t i = 0; i < planned->row_count; i++) {
            (samples ? put_samples : put_row)(file, folder, &planned->of, &planned->rows[i],
                                              &rows[i]);
        }
        fine = !ferror(file);
        fine = fclose(file) == 0 && fine;
    }
    fine = fine || fail_errno(why, path);
    free(path);
    return fine;
}

bool folder_add(const results_folder *folder, const planned_case *planned, const outcome *rows,
                failure *why)
{
    /* Samples go first, so that no row is ever without them. */
    return (!folder->timed || append(folder, planned, rows, true, why)) &&
           append(folder, planned, rows, false, why);
}

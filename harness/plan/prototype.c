#include "plan/prototype.h"

#include "support/memory.h"
#include "support/names.h"

enum { MAX_ROWS = 4096 };
static const double DEFAULT_BUDGET = 0.5;

/* ---- Limits ---- */

static bool read_seconds(double *seconds, const settings *args, const char *key, failure *why)
{
    const setting *item = settings_find(args, key);
    return !item || (item->count == 1 && parse_real(item->values[0], seconds) && *seconds > 0) ||
           refuse(why, "%s needs a number of seconds above 0, such as 0.5", key);
}

/* 0 if there is no such option. */
static bool read_count(int *count, const settings *args, const char *key, int most, failure *why)
{
    const setting *given = settings_find(args, key);
    int64_t value = 0;
    const bool fine = (setting_count(given) == 1 || refuse(why, "%s needs one number", key)) &&
                      setting_integer(&value, given, 0, 1, most, why);
    *count = (int)value;
    return fine;
}

static bool read_limits(sampling *limits, const settings *args, bool timed, failure *why)
{
    *limits = (sampling){.budget = DEFAULT_BUDGET};
    return read_count(&limits->samples, args, "--samples", timed ? MAX_SAMPLES : MAX_CALLS, why) &&
           read_count(&limits->rounds, args, "--rounds", MAX_ROUNDS, why) &&
           read_seconds(&limits->budget, args, "--budget", why) &&
           read_seconds(&limits->timeout, args, "--timeout", why);
}

/* ---- Rows ---- */

static bool is_from_plugin(const catalog_entry *entry, const assay_variant *variant)
{
    for (size_t i = 0; i < entry->shipped_count; i++) {
        if (entry->variants[i] == variant) {
            return false;
        }
    }
    return true;
}

static bool add_row(planned_case *prototype, planned_row row, failure *why)
{
    if (prototype->row_count == MAX_ROWS) {
        return refuse(why, "a case would have more than %d rows", MAX_ROWS);
    }
    prototype->rows = grow(prototype->rows, prototype->row_count, sizeof *prototype->rows);
    prototype->rows[prototype->row_count++] = row;
    return true;
}

static bool add_configurations(planned_case *prototype, planned_row row, const settings *args,
                               failure *why)
{
    CLEANUP(space_free) param_space space;
    bool fine = space_of_variant(&space, row.variant, why) && space_narrow(&space, args, true, why);
    for (int64_t i = 0; fine && i < space_size(&space); i++) {
        row.configuration = space_configuration(&space, i);
        fine = add_row(prototype, row, why);
    }
    return fine;
}

/* The default configuration, to measure the gain by, and then the winner that is to come. */
static bool add_tuning(plan *to, planned_case *prototype, planned_row row, const settings *args,
                       failure *why)
{
    param_space *space = allocate(1, sizeof *space);
    to->spaces = grow(to->spaces, to->space_count, sizeof(param_space *));
    to->spaces[to->space_count++] = space;
    if (!space_of_variant(space, row.variant, why) || !space_narrow(space, args, false, why) ||
        !source_check_space(row.variant, space, why)) {
        return false;
    }
    row.configuration = space_configuration(space, space_default(space));
    planned_row winner = row;
    winner.tuning = TUNING_WINNER;
    winner.space = space;
    return add_row(prototype, row, why) && (space->count == 0 || add_row(prototype, winner, why));
}

static bool add_rows_of(plan *to, planned_case *prototype, const catalog_entry *entry,
                        const assay_variant *variant, const settings *args, failure *why)
{
    const setting *threads = variant->threaded ? settings_find(args, "threads") : NULL;
    const setting *caches = settings_find(args, "cache");
    for (size_t i = 0; i < setting_count(threads) * setting_count(caches); i++) {
        int64_t count = default_row(variant).threads;
        const char *cache = caches ? caches->values[i % caches->count] : "cold";
        if (!setting_integer(&count, threads, i / setting_count(caches), 1, MAX_THREADS, why)) {
            return false;
        }
        if (strcasecmp(cache, "cold") != 0 && strcasecmp(cache, "warm") != 0) {
            return fail_unknown(why, "cache", cache, &(name_list){"cold, warm"});
        }
        const planned_row row = {variant, (int)count, strcasecmp(cache, "warm") == 0,
                                 .from_plugin = is_from_plugin(entry, variant)};
        if (to->trials ? !add_tuning(to, prototype, row, args, why)
                       : !add_configurations(prototype, row, args, why)) {
            return false;
        }
    }
    return true;
}

bool prototype_read(planned_case *prototype, plan *to, const catalog_entry *entry,
                    const settings *args, failure *why)
{
    const setting *names = settings_find(args, "variant");
    for (size_t i = 0; i < (names ? names->count : entry->variant_count); i++) {
        const assay_variant *variant =
            names ? catalog_variant(entry, names->values[i], why) : entry->variants[i];
        if (!variant || !add_rows_of(to, prototype, entry, variant, args, why)) {
            return false;
        }
    }
    return read_limits(&prototype->limits, args, to->timed, why);
}

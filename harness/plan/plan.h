/* From a problem or a suite, and the settings after it, to the list of cases and their rows. */
#pragma once

#include "plan/catalog.h"
#include "plan/file_cache.h"
#include "plan/params.h"

/* A verification keeps no times, so it can make more calls than a sweep has samples. */
enum { MAX_SAMPLES = 10000, MAX_ROUNDS = 100, MAX_CALLS = 100000000, MAX_THREADS = 4096 };

/* For one case, `assay tune` makes at most so many trials, and times so many of them together. */
enum { MAX_TRIALS = 10000, ALL_TRIALS = MAX_TRIALS + 1, MAX_HEAT = 32 };

/* A row's part in `assay tune`. */
typedef enum {
    TUNING_NONE,
    TUNING_TRIAL,
    TUNING_TIE, /* a trial that cannot be told from the best */
    TUNING_BEST,
    TUNING_WINNER, /* the best trial's configuration, timed afresh */
    TUNING_PARTS
} tuning_part;

static inline const char *tuning_name(tuning_part part)
{
    static const char *const names[TUNING_PARTS] = {"", "trial", "tie", "best", "winner"};
    return names[part];
}

/* What follows the variant's name in results. */
static inline const char *tuning_suffix(tuning_part part)
{
    return part == TUNING_WINNER ? "-tuned" : "";
}

static inline bool tuning_is_trial(tuning_part part)
{
    return part != TUNING_NONE && part != TUNING_WINNER;
}

typedef struct {
    const assay_variant *variant;
    int threads;
    bool warm;
    bool too_slow;         /* by estimate, and not asked for by name */
    bool from_plugin;      /* whatever role it claims */
    int64_t configuration; /* of its parameters */
    tuning_part tuning;
    const param_space *space; /* from which a winner is to come; otherwise NULL */
} planned_row;

typedef struct {
    double budget;         /* seconds of sampling for a row */
    double timeout;        /* seconds for one call; 0 to go by the estimate */
    int samples;           /* 0 to sample until the median is known well */
    int rounds;            /* 0 for as many as are cheap */
    double repeat_seconds; /* for a row's further calls in a verification */
} sampling;

typedef struct {
    problem_case test_case;
    sampling limits;
    planned_row *rows;
    size_t row_count;
} planned_case;

/* A case by its arguments, which take a tenth of the memory. */
typedef struct listed_case {
    char *args;
    struct listed_case *again; /* the next with the same arguments, and other rows */
    size_t row_count;
    planned_row rows[];
} listed_case;

typedef struct {
    bool timed;     /* a sweep, rather than a verification */
    bool energy;    /* is measured as well as time */
    bool list_only; /* it will not be run, so `cases` stays empty */
    bool unchecked; /* its answers will not be judged, so any problem may take files */
    int trials;     /* the most for a case, if it is a tuning; otherwise 0 */
    planned_case *cases;
    listed_case **listed; /* the same cases; these own the rows */
    size_t count;
    void *seen; /* a search tree of the listed cases */
    file_cache cache;
    param_space **spaces; /* of the rows */
    size_t space_count;
    char *suite_name, *suite_text; /* as given, and as read; NULL if there is no suite */
} plan;

/* The options that a suite may have, of which each command heeds its own. Ends with NULL. */
extern const char *const plan_options[];

/* `target` is a problem, a suite's file, or the name of an installed suite; NULL is every problem.
 * `args` override those of each line. */
bool plan_add(plan *to, const catalog *known, const char *target, const settings *args,
              failure *why);

/* Gives each variant of a verification a little time for repeated calls, shared among its cases. */
void plan_allow_repeats(plan *work);

/* Compiles the modules that the rows' configurations need. */
bool plan_compile(const plan *work, failure *why);

void plan_free(plan *work);

/* With all the threads that the variant can use. */
planned_row default_row(const assay_variant *variant);

/* Why the variant declines this case with the row's parameters, or NULL. */
const char *row_declined(const problem_case *test_case, const planned_row *row);

/* The arguments that pick out one row, for the caller to free. */
char *row_args(const planned_case *planned, const planned_row *row);

/* Adds those that tell a case's rows apart, as by extend_text. */
char *with_row_args(char *args, const planned_row *row);

/* Adds every combination of the settings' values. With `lenient`, those that the problem does not
 * define are passed over. */
bool plan_expand(plan *to, const catalog_entry *entry, const settings *asked, bool lenient,
                 failure *why);

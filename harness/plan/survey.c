#include "plan/survey.h"

#include "device/roofline.h"
#include "support/random.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    DEFAULT_DRAWS = 100,
    MAX_REJECTIONS = 20000, /* in a row; it takes about a second to give up */
    SURVEY_STREAM = -2,     /* no input or probe is drawn from it */
};

static bool read_numbers(double *numbers, size_t count, const settings *args, const char *key)
{
    const setting *item = settings_find(args, key);
    bool fine = !item || item->count == count;
    for (size_t i = 0; fine && item && i < count; i++) {
        fine = parse_real(item->values[i], &numbers[i]) && numbers[i] >= 0;
    }
    return fine;
}

bool survey_read_limits(survey_limits *limits, const settings *args, failure *why)
{
    double draws = DEFAULT_DRAWS;
    double seconds[] = {0, INFINITY};
    double bytes = INFINITY;
    if (!read_numbers(&draws, 1, args, "--draws") || draws < 1 || draws > MAX_CASES ||
        draws != floor(draws)) {
        return refuse(why, "--draws needs a whole number from 1 to %d", MAX_CASES);
    }
    if (!read_numbers(seconds, 2, args, "--roofline") || seconds[0] > seconds[1]) {
        return refuse(why, "--roofline needs the least and the most seconds, such as 2e-5,5e-3");
    }
    if (!read_numbers(&bytes, 1, args, "--max-bytes")) {
        return refuse(why, "--max-bytes needs a number of bytes, such as 1e9");
    }
    *limits = (survey_limits){(int64_t)draws, seconds[0], seconds[1], bytes};
    return true;
}

bool survey_is_asked(const char *const *given)
{
    int64_t first = 0;
    int64_t last = 0;
    for (int i = 0; i < ASSAY_MAX_AXES; i++) {
        if (given[i] && parse_random_range(given[i], &first, &last)) {
            return true;
        }
    }
    return false;
}

/* A number's chance is in proportion to its reciprocal. Only integers are used, since two machines'
 * logarithms may differ: an octave is chosen, then a number in it, which is kept with the chance
 * that makes up for its place there. */
static int64_t draw_log_uniform(uint64_t key, int64_t first, int64_t last)
{
    const int octaves = 64 - __builtin_clzll((uint64_t)(last / first));
    for (int64_t i = 0;; i += 3) {
        const int64_t start = first << random_below(key, i, octaves);
        const int64_t offset = random_below(key, i + 1, start);
        if (offset <= last - start && random_below(key, i + 2, start + offset) < start) {
            return start + offset;
        }
    }
}

static bool resolve_candidate(survey *from, problem_case *out, failure *why)
{
    const uint64_t key = random_word(random_word(from->seed, SURVEY_STREAM), from->candidates++);
    char texts[ASSAY_MAX_AXES][sizeof out->values->text];
    const char *given[ASSAY_MAX_AXES];
    for (int i = 0; i < ASSAY_MAX_AXES; i++) {
        int64_t first = 0;
        int64_t last = 0;
        given[i] = from->given[i];
        if (given[i] && parse_random_range(given[i], &first, &last)) {
            snprintf(texts[i], sizeof texts[i], "%" PRId64,
                     draw_log_uniform(random_word(key, i), first, last));
            given[i] = texts[i];
        }
    }
    return case_resolve(out, from->problem, from->family, from->seed, given, why);
}

static bool is_within(const assay_layout *layout, survey_limits limits)
{
    for (const assay_array *x = layout->arrays; x < layout->arrays + ASSAY_MAX_ARRAYS; x++) {
        if ((double)x->rows * (double)x->stride > limits.most_bytes) {
            return false;
        }
    }
    const double seconds = roofline_nominal_seconds(layout);
    return seconds >= limits.least_seconds && seconds <= limits.most_seconds;
}

bool survey_next(survey *from, problem_case *out, failure *why)
{
    bool any_defined = false;
    bool any_roofline = false;
    for (int i = 0; i < MAX_REJECTIONS; i++) {
        if (resolve_candidate(from, out, why)) {
            if (is_within(&out->layout, from->limits)) {
                return true;
            }
            any_defined = true;
            any_roofline |= roofline_nominal_seconds(&out->layout) > 0;
        } else if (!out->undefined) {
            return false;
        }
    }
    if (any_defined && !any_roofline && from->limits.least_seconds > 0) {
        return refuse(why, "%s has no nominal roofline, so it takes no --roofline",
                      from->problem->name);
    }
    return any_defined && refuse(why,
                                 "%d draws in a row were outside --roofline or --max-bytes; widen "
                                 "those, or the ranges",
                                 MAX_REJECTIONS);
}

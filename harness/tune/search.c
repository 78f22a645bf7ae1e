#include "tune/search.h"

#include "support/memory.h"
#include "support/random.h"
#include "support/statistics.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>

enum {
    /* A larger space is known by a sample, and by the neighbours of its best configurations. */
    SAMPLE_SIZE = 4096,
    MOST_DRAWS = 1 << 18, /* for that sample, where most configurations are declined */
    MOST_MODELLED = 160,  /* trials; the model's cost grows with their square */
    GUIDED_AT_ONCE = 4,   /* so that they compile in parallel, and share a worker */
};

static const double RANDOM_SHARE = 0.25; /* of the budget */

/* The model. Its values were chosen on synthetic spaces. A longer length scale is misled where
 * the time jumps between neighbouring values. */
static const double LENGTH_SCALE = 0.3;     /* as a share of a parameter's range */
static const double WORD_CORRELATION = 0.4; /* of two values that have no order */
static const double ADDITIVE_SHARE = 0.2;
static const double NOISE_VARIANCE = 0.02;
static const double NEAR_BEST = 0.15; /* differences count most within this share of the best */

enum { UNTRIED = -1 };

typedef struct candidate {
    int64_t place; /* in the space */
    uint16_t positions[ASSAY_MAX_PARAMS];
    int trial;
} candidate;

/* ---- Candidates ---- */

static int by_place(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static void consider(search *s, int64_t place)
{
    if (tfind(&place, &s->known, by_place)) {
        return;
    }
    tsearch(memcpy(allocate(1, sizeof place), &place, sizeof place), &s->known, by_place);
    if (!s->allows(s->context, space_configuration(s->space, place))) {
        return;
    }
    candidate added = {place, .trial = UNTRIED};
    for (size_t p = s->space->count; p-- > 0;) {
        added.positions[p] = (uint16_t)(place % (int64_t)s->space->params[p].count);
        place /= (int64_t)s->space->params[p].count;
    }
    s->candidates = grow(s->candidates, s->count, sizeof added);
    s->candidates[s->count++] = added;
}

/* They come in random order, after the default. */
static void gather(search *s)
{
    const int64_t size = space_size(s->space);
    AUTO_FREE int64_t *order = size <= MOST_DRAWS ? random_order(s->seed, size) : NULL;
    consider(s, space_default(s->space));
    for (int64_t i = 0;
         i < size && i < MOST_DRAWS && (s->count < SAMPLE_SIZE || s->count <= s->budget); i++) {
        consider(s, order ? order[i] : random_below(s->seed, i, size));
    }
}

/* Those that differ from it in one parameter, by a few values. */
static void consider_neighbours(search *s, candidate centre)
{
    enum { MOST_STEPS = 8 };
    int64_t weight = 1;
    for (size_t p = s->space->count; p-- > 0;) {
        const int64_t count = (int64_t)s->space->params[p].count;
        for (int64_t step = -MOST_STEPS; step <= MOST_STEPS; step++) {
            if (centre.positions[p] + step >= 0 && centre.positions[p] + step < count) {
                consider(s, centre.place + step * weight);
            }
        }
        weight *= count;
    }
}

/* ---- The model ---- */

/* Each candidate's mean and variance, given the observations so far. `factors` has a row for each
 * candidate, which is its row of the Cholesky factor of the covariance. */
typedef struct {
    const search *search;
    double *means, *variances, *factors;
    size_t observations;
} model;

enum { FACTOR_ROW = MOST_MODELLED + GUIDED_AT_ONCE };

/* Matérn 3/2 over the positions of numbers. */
static double correlation(const param_range *range, int a, int b)
{
    if (a == b || !range->is_ordered) {
        return a == b ? 1 : WORD_CORRELATION;
    }
    const double distance = sqrt(3) * abs(a - b) / (LENGTH_SCALE * (double)range->count);
    return (1 + distance) * exp(-distance);
}

/* The sum learns each parameter's own effect from few trials, and the product how they interact. */
static double covariance(const param_space *space, const candidate *a, const candidate *b)
{
    double sum = 0;
    double product = 1;
    double varied = 0;
    for (size_t p = 0; p < space->count; p++) {
        if (space->params[p].count > 1) {
            const double factor = correlation(&space->params[p], a->positions[p], b->positions[p]);
            sum += factor;
            product *= factor;
            varied++;
        }
    }
    return ADDITIVE_SHARE * sum / fmax(varied, 1) + (1 - ADDITIVE_SHARE) * product;
}

static void observe(model *m, size_t seen, double value)
{
    const search *s = m->search;
    const double deviation = sqrt(fmax(m->variances[seen], 0) + NOISE_VARIANCE);
    const double residual = (value - m->means[seen]) / deviation;
    const double *seen_row = m->factors + seen * FACTOR_ROW;
    for (size_t c = 0; c < s->count; c++) {
        double *row = m->factors + c * FACTOR_ROW;
        double shared = covariance(s->space, &s->candidates[c], &s->candidates[seen]);
        for (size_t k = 0; k < m->observations; k++) {
            shared -= row[k] * seen_row[k];
        }
        row[m->observations] = shared / deviation;
        m->means[c] += row[m->observations] * residual;
        m->variances[c] -= pow(row[m->observations], 2);
    }
    m->observations++;
}

/* Times as the model sees them: with mean 0 and variance 1, and with the slow ones drawn together.
 * A failure counts as a middling time, since its neighbours may be fine. The caller frees them. */
static double *scores_of(const double *seconds, size_t count)
{
    double *scores = allocate(count, sizeof *scores);
    size_t passed = 0;
    for (size_t i = 0; i < count; i++) {
        scores[passed] = seconds[i];
        passed += isfinite(seconds[i]) != 0;
    }
    const summary_statistics times = summarise(scores, passed);
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        const double time = isfinite(seconds[i]) ? seconds[i] : times.median;
        scores[i] = log(log(time / times.least) + NEAR_BEST);
        mean += scores[i] / (double)count;
    }
    for (size_t i = 0; i < count; i++) {
        squares += pow(scores[i] - mean, 2);
    }
    for (size_t i = 0; i < count; i++) {
        scores[i] = (scores[i] - mean) / (sqrt(squares / (double)count) + 1e-9);
    }
    return scores;
}

/* Of many trials it takes the best and the latest. Returns the least score. */
static double fit(model *m, const double *seconds)
{
    const search *s = m->search;
    const size_t count = s->trial_count;
    AUTO_FREE double *scores = scores_of(seconds, count);
    AUTO_FREE double *sorted =
        memcpy(allocate(count, sizeof *sorted), scores, count * sizeof *sorted);
    sort_ascending(sorted, count);
    for (size_t c = 0; c < s->count; c++) {
        m->variances[c] = 1;
    }
    for (size_t c = 0; c < s->count; c++) {
        const int trial = s->candidates[c].trial;
        if (trial != UNTRIED &&
            (count <= MOST_MODELLED || (size_t)trial + MOST_MODELLED / 2 >= count ||
             scores[trial] < sorted[MOST_MODELLED / 2])) {
            observe(m, c, scores[trial]);
        }
    }
    return sorted[0];
}

static double expected_improvement(const model *m, size_t c, double best)
{
    const double deviation = sqrt(fmax(m->variances[c], 1e-12));
    const double z = (best - m->means[c]) / deviation;
    return deviation * (z * erfc(-z / M_SQRT2) / 2 + exp(-z * z / 2) / sqrt(2 * M_PI));
}

/* ---- Choosing ---- */

static int64_t take(search *s, size_t c)
{
    s->candidates[c].trial = (int)s->trial_count++;
    return space_configuration(s->space, s->candidates[c].place);
}

/* Each choice is taken to come out as predicted, which sends the next one elsewhere. */
static size_t choose_by_model(search *s, int64_t *configurations, size_t most,
                              const double *seconds)
{
    AUTO_FREE double *means = allocate(s->count, sizeof *means);
    AUTO_FREE double *variances = allocate(s->count, sizeof *variances);
    AUTO_FREE double *factors = allocate(s->count, FACTOR_ROW * sizeof *factors);
    model m = {s, means, variances, .factors = factors};
    double best = fit(&m, seconds);
    size_t chosen = 0;
    for (; chosen < most && chosen < GUIDED_AT_ONCE && s->trial_count < s->count; chosen++) {
        size_t next = 0;
        double gain = -INFINITY;
        for (size_t c = 0; c < s->count; c++) {
            if (s->candidates[c].trial == UNTRIED && expected_improvement(&m, c, best) > gain) {
                gain = expected_improvement(&m, c, best);
                next = c;
            }
        }
        configurations[chosen] = take(s, next);
        best = fmin(best, means[next]);
        observe(&m, next, means[next]);
    }
    return chosen;
}

/* NULL if none has passed. */
static const candidate *fastest(const search *s, const double *seconds)
{
    const candidate *best = NULL;
    for (const candidate *c = s->candidates; c < s->candidates + s->count; c++) {
        if (c->trial != UNTRIED && seconds[c->trial] < (best ? seconds[best->trial] : INFINITY)) {
            best = c;
        }
    }
    return best;
}

static size_t least_of(size_t a, size_t b)
{
    return a < b ? a : b;
}

size_t search_next(search *s, int64_t *configurations, size_t most, const double *seconds)
{
    if (!s->known) {
        gather(s);
        most = 1;
    }
    most = least_of(most, s->budget - s->trial_count);
    const size_t random = 2 + (size_t)(RANDOM_SHARE * (double)s->budget);
    const candidate *best = search_is_exhaustive(s) ? NULL : fastest(s, seconds);
    if (best && s->trial_count >= random && most > 0) {
        consider_neighbours(s, *best);
        return choose_by_model(s, configurations, most, seconds);
    }
    if (!search_is_exhaustive(s)) {
        most = least_of(most, s->trial_count < random ? random - s->trial_count : GUIDED_AT_ONCE);
    }
    size_t chosen = 0;
    for (size_t c = 0; c < s->count && chosen < most; c++) {
        if (s->candidates[c].trial == UNTRIED) {
            configurations[chosen++] = take(s, c);
        }
    }
    return chosen;
}

bool search_is_exhaustive(const search *s)
{
    return s->count <= s->budget;
}

void search_free(search *s)
{
    tdestroy(s->known, free);
    free(s->candidates);
}

#include "results/ratio.h"

#include "support/memory.h"

#include <math.h>

enum {
    BLOCKS = 8, /* more would be shorter than a drift; fewer would say little of a variance */
    FEWEST_TO_TRIM = 6,
    FEWEST_TO_PAIR = 4, /* with fewer rounds, t is so large that pairing loses more than it gains */
    SCATTER_ROWS = 9,   /* the fewest whose scatter means anything */
    MOST_FREEDOM = 100, /* past this, t hardly changes */
};

/* Below any clock's resolution; it keeps the logarithm of a time finite. */
static const double LEAST_SECONDS = 1e-9;

/* The central third of a normal distribution is this many standard deviations wide. */
static const double THIRD_WIDTH = 0.861;

/* Ratios that scatter more than this are taken to show real changes of different sizes. */
static const double MOST_SCATTER = 0.03;

typedef struct {
    double log_median, variance;
    double freedom;
} level;

static double log_median(const double *samples, size_t count)
{
    return log(fmax(summarise(samples, count).median, LEAST_SECONDS));
}

/* Gives the logarithm of each round's median, and returns how many there are. */
static size_t medians_of_rounds(double *logs, sample_series samples)
{
    size_t rounds = 0;
    for (size_t start = 0, end = 0; start < samples.count && rounds < MAX_ROUNDS; start = end) {
        while (end < samples.count && samples.marks[end].round == samples.marks[start].round) {
            end++;
        }
        logs[rounds++] = log_median(samples.seconds + start, end - start);
    }
    return rounds;
}

static size_t medians_of_blocks(double *logs, sample_series samples)
{
    const size_t blocks = samples.count < BLOCKS ? samples.count : BLOCKS;
    for (size_t b = 0; b < blocks; b++) {
        const size_t start = b * samples.count / blocks;
        logs[b] = log_median(samples.seconds + start, (b + 1) * samples.count / blocks - start);
    }
    return blocks;
}

/* One stray round does not move a median, so it must not widen its interval: the outermost two are
 * drawn in to their neighbours, and the variance is corrected as in Yuen's test. */
static level level_around(double centre, double *logs, size_t count)
{
    sort_ascending(logs, count);
    double kept = (double)count;
    if (count >= FEWEST_TO_TRIM) {
        logs[0] = logs[1];
        logs[count - 1] = logs[count - 2];
        kept -= 2;
    }
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        mean += logs[i] / (double)count;
    }
    for (size_t i = 0; i < count; i++) {
        squares += pow(logs[i] - mean, 2);
    }
    const double variance = kept > 1 ? squares / kept / (kept - 1) : INFINITY;
    return (level){centre, variance, kept - 1};
}

static level level_of(sample_series samples)
{
    double logs[MAX_ROUNDS];
    size_t count = medians_of_rounds(logs, samples);
    count = count > 1 ? count : medians_of_blocks(logs, samples);
    return level_around(log_median(samples.seconds, samples.count), logs, count);
}

/* With few rounds, t is large enough to reach far past any time that was seen. */
summary_statistics summarise_rounds(sample_series samples)
{
    summary_statistics s = summarise(samples.seconds, samples.count);
    if (samples.marks[0].round == samples.marks[samples.count - 1].round) {
        return s;
    }
    const level found = level_of(samples);
    const double factor =
        exp(student_limit(INTERVAL_RISK, (int)found.freedom) * sqrt(found.variance));
    double most = 0;
    for (size_t i = 0; i < samples.count; i++) {
        most = fmax(most, samples.seconds[i]);
    }
    s.low = fmin(s.low, fmax(s.least, s.median / factor));
    s.high = fmax(s.high, fmin(most, s.median * factor));
    return s;
}

/* The degrees of freedom of a sum of two variances, after Welch and Satterthwaite. */
static int joint_freedom(double a, double a_freedom, double b, double b_freedom)
{
    const double freedom = pow(a + b, 2) / (a * a / a_freedom + b * b / b_freedom);
    return (int)fmax(1, fmin(round(freedom), MOST_FREEDOM));
}

ratio_estimate ratio_of(sample_series before, sample_series after)
{
    const level a = level_of(before);
    const level b = level_of(after);
    return (ratio_estimate){b.log_median - a.log_median, a.variance + b.variance,
                            joint_freedom(a.variance, a.freedom, b.variance, b.freedom)};
}

ratio_estimate ratio_of_turns(sample_series before, sample_series after)
{
    double old_logs[MAX_ROUNDS];
    double logs[MAX_ROUNDS];
    const size_t rounds = medians_of_rounds(logs, after);
    if (rounds < FEWEST_TO_PAIR || medians_of_rounds(old_logs, before) != rounds) {
        return ratio_of(before, after);
    }
    for (size_t i = 0; i < rounds; i++) {
        logs[i] -= old_logs[i];
    }
    const level found = level_around(summarise(logs, rounds).median, logs, rounds);
    return (ratio_estimate){found.log_median, found.variance, (int)found.freedom};
}

/* The spread is that of the closest third of the ratios, so rows that really changed, be they two
 * in three, do not hide behind their own change. */
double ratio_scatter(const ratio_estimate *rows, size_t count)
{
    if (count < SCATTER_ROWS) {
        return 0;
    }
    AUTO_FREE double *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = rows[i].variance;
    }
    const double explained = summarise(values, count).median;
    for (size_t i = 0; i < count; i++) {
        values[i] = rows[i].log_ratio;
    }
    sort_ascending(values, count);
    double width = INFINITY;
    for (size_t i = 0; i + count / 3 < count; i++) {
        width = fmin(width, values[i + count / 3] - values[i]);
    }
    return fmin(fmax(0, pow(width / THIRD_WIDTH, 2) - explained), pow(MOST_SCATTER, 2));
}

double ratio_margin(ratio_estimate row, double scatter, double risk)
{
    const int freedom = joint_freedom(row.variance, row.freedom, scatter, MOST_FREEDOM);
    return student_limit(risk, freedom) * sqrt(row.variance + scatter);
}

/* With t = √freedom · tan(angle), the density of the angle is a power of its cosine. This is that
 * power's integral from 0, by the usual reduction. */
static double cosine_integral(double angle, int power)
{
    const double cosine = cos(angle);
    double integral = power % 2 ? sin(angle) : angle;
    double term = sin(angle) * (power % 2 ? cosine * cosine : cosine);
    for (int k = power % 2 + 2; k <= power; k += 2) {
        integral = (term + (k - 1) * integral) / k;
        term *= cosine * cosine;
    }
    return integral;
}

double student_limit(double risk, int freedom)
{
    enum { HALVINGS = 50 };
    const double wanted = (1 - risk) * cosine_integral(M_PI_2, freedom - 1);
    double low = 0;
    double high = M_PI_2;
    for (int i = 0; i < HALVINGS; i++) {
        const double middle = (low + high) / 2;
        *(cosine_integral(middle, freedom - 1) < wanted ? &low : &high) = middle;
    }
    return sqrt(freedom) * tan(low);
}

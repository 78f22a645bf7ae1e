#include "results/ratio.h"

#include "support/memory.h"
#include "support/statistics.h"

#include <math.h>

enum {
    BLOCKS = 8,       /* more would be shorter than a drift; fewer would say little of a variance */
    SCATTER_ROWS = 9, /* the fewest whose scatter means anything */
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

/* One stray call does not move a median, so it must not widen its interval: the outermost blocks
 * are drawn in to their neighbours, and the variance is corrected as in Yuen's test. */
static level level_of(const double *samples, size_t count)
{
    const size_t blocks = count < BLOCKS ? count : BLOCKS;
    double logs[BLOCKS];
    for (size_t b = 0; b < blocks; b++) {
        const size_t start = b * count / blocks;
        logs[b] = log_median(samples + start, (b + 1) * count / blocks - start);
    }
    sort_ascending(logs, blocks);
    double kept = (double)blocks;
    if (blocks == BLOCKS) {
        logs[0] = logs[1];
        logs[BLOCKS - 1] = logs[BLOCKS - 2];
        kept -= 2;
    }
    double mean = 0;
    double squares = 0;
    for (size_t b = 0; b < blocks; b++) {
        mean += logs[b] / (double)blocks;
    }
    for (size_t b = 0; b < blocks; b++) {
        squares += pow(logs[b] - mean, 2);
    }
    const double variance = kept > 1 ? squares / kept / (kept - 1) : INFINITY;
    return (level){log_median(samples, count), variance, kept - 1};
}

/* The degrees of freedom of a sum of two variances, after Welch and Satterthwaite. */
static int joint_freedom(double a, double a_freedom, double b, double b_freedom)
{
    const double freedom = pow(a + b, 2) / (a * a / a_freedom + b * b / b_freedom);
    return (int)fmax(1, fmin(round(freedom), MOST_FREEDOM));
}

ratio_estimate ratio_of(const double *before, size_t before_count, const double *after,
                        size_t after_count)
{
    const level a = level_of(before, before_count);
    const level b = level_of(after, after_count);
    return (ratio_estimate){b.log_median - a.log_median, a.variance + b.variance,
                            joint_freedom(a.variance, a.freedom, b.variance, b.freedom)};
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

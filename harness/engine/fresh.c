#include "engine/fresh.h"

#include "engine/sampling.h"
#include "support/random.h"
#include "support/statistics.h"

#include <math.h>
#include <stdio.h>

/* A row is suspect if fresh inputs usually take this much longer, which leaves room for noise below
 * a gain of 1.5. Some inputs are just harder than others, so none may be as quick as the samples.
 */
static const double USUAL_GAIN = 1.3;
static const double LEAST_GAIN = 1.1;

/* What a single call loses to cold branch predictors, even if it has nothing to do. */
static const double SLACK_SECONDS = 2e-6;

/* A machine's speed drifts, so a fresh call is held against its own round's calls on the known
 * input. That round counts as slow only as far as all of those were. */
static double gain_of(const outcome *row, int call, double median)
{
    const size_t first = outcome_round_start(row, row->fresh_rounds[call]);
    const size_t count = outcome_round_start(row, row->fresh_rounds[call] + 1) - first;
    const summary_statistics own =
        count ? summarise(row->seconds + first, count)
              : (summary_statistics){.median = median, .least = row->fresh_controls[call]};
    return row->fresh_seconds[call] / (fmax(own.least, fmin(own.median, median)) + SLACK_SECONDS);
}

static bool is_suspect(const outcome *row)
{
    if (row->fresh_count == 0 || row->sample_count == 0) {
        return true;
    }
    const double median = summarise(row->seconds, row->sample_count).median;
    double gains[MAX_FRESH_CALLS];
    for (int i = 0; i < row->fresh_count; i++) {
        gains[i] = gain_of(row, i, median);
    }
    const summary_statistics gain = summarise(gains, (size_t)row->fresh_count);
    return gain.median > USUAL_GAIN && gain.least > LEAST_GAIN;
}

bool fresh_wants_call(const outcome *row)
{
    return row->fresh_count < MAX_FRESH_CALLS && is_suspect(row);
}

/* The rows of plug-ins may share what they keep, so no two get the same input. */
bool fresh_prepare(running_row *row, uint64_t seed)
{
    fixture *f = row->fixture;
    const bool is_spent =
        row->planned->from_plugin && f->inputs[fresh_input(f->test_case)].shown_to_plugin;
    if (!f->test_case->family) {
        return !is_spent && (f->input_count == INPUTS || call_renew(row, f->test_case->seed));
    }
    return (f->input_count == INPUTS && !is_spent) ||
           call_renew(row, random_word(seed, row->index) >> 1);
}

/* As many calls as a round has samples, which is how many a kernel may need to learn an input. */
static double time_control(running_row *row)
{
    const outcome *result = row->outcome;
    const double median = summarise(result->seconds, result->sample_count).median;
    const call_request request = sampling_request(row, 0);
    double least = INFINITY;
    for (size_t i = 0; i <= outcome_round_start(result, 1) && least > median && row_is_pending(row);
         i++) {
        least = fmin(least, call_run(row, request).seconds);
    }
    return least;
}

void fresh_call(running_row *row)
{
    outcome *result = row->outcome;
    const call_request request = sampling_request(row, fresh_input(row->fixture->test_case));
    const timed_call timed = call_run(row, request);
    result->fresh_rounds[result->fresh_count] = result->rounds;
    result->fresh_controls[result->fresh_count] =
        sampling_wants_round(result) ? 0 : time_control(row);
    result->fresh_seconds[result->fresh_count++] = timed.seconds;
}

/* If fewer samples were asked for, they are the last calls, since the first was picked as slow. */
void fresh_conclude(outcome *row, sampling limits)
{
    if (row->status != ROW_PASS || row->fresh_count == 0 || !is_suspect(row)) {
        return;
    }
    row->repeated_seconds = summarise(row->seconds, row->sample_count).median;
    const int count =
        limits.samples && limits.samples < row->fresh_count ? limits.samples : row->fresh_count;
    row->rounds = count;
    row->sample_count = (size_t)count;
    row->device_count = 0;
    if (row->joules > 0) {
        row->joules = row->watts = 0;
        snprintf(row->no_energy, sizeof row->no_energy, "its loop repeats one input");
    }
    for (int i = 0; i < count; i++) {
        row->seconds[i] = row->fresh_seconds[row->fresh_count - count + i];
        row->marks[i] = (sample_marks){.round = (uint8_t)i};
    }
}

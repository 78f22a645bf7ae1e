/* One round of samples for the rows of one case and device. */
#pragma once

#include "engine/call.h"

static inline bool sampling_wants_round(const outcome *row)
{
    return row->rounds == 0 || row->rounds < row->planned_rounds;
}

/* A timed call on this input. */
static inline call_request sampling_request(const running_row *row, int input)
{
    return (call_request){input, row->planned->warm, .watched = true};
}

/* Untimed calls on one input. */
void sampling_warm_up(running_row *row, int input, sampling limits);

/* The rows are warm. They take turns, a sample each, so that drift hits them alike. */
void sampling_run_round(running_row *rows, size_t count, sampling limits);

#include "engine/runner.h"

#include "engine/energy.h"
#include "engine/fresh.h"
#include "engine/repeats.h"
#include "engine/sampling.h"
#include "support/memory.h"

typedef struct {
    const planned_case *planned;
    round_settings round;
    fixture fixture;
} running_case;

/* A user's data stays fresh while rows warm up on its altered copy, if the fixture has one. */
static void begin_round(running_case *c, running_row *r)
{
    const bool has_fresh = fresh_wants_call(r->outcome) && fresh_prepare(r, c->round.fresh_seed);
    if (row_is_pending(r) && !has_fresh && !sampling_wants_round(r->outcome)) {
        r->outcome->status = ROW_PASS;
    }
    if (row_is_pending(r)) {
        const bool on_copy = fresh_input(c->fixture.test_case) == 0 && c->fixture.input_count > 1;
        call_open(r);
        sampling_warm_up(r, on_copy, c->planned->limits);
    }
    if (row_is_pending(r) && has_fresh) {
        fresh_call(r);
    }
}

static void verify(running_case *c, running_row *r)
{
    call_open(r);
    repeats_run(r, c->planned->limits);
}

/* The rows of one case and device share a measurement, which is made once. */
static void time_transfers(running_case *c, running_row *rows, size_t count)
{
    double seconds = 0;
    for (running_row *r = rows; r < rows + count && !c->fixture.gpu_lost; r++) {
        if (row_is_pending(r) && r->outcome->transfer_seconds == 0) {
            seconds = seconds > 0 ? seconds : fixture_transfer_seconds(&c->fixture);
            r->outcome->transfer_seconds = seconds;
        }
    }
}

static bool wants_energy(const running_row *r)
{
    return row_is_pending(r) && r->open && !r->fixture->gpu_lost &&
           !sampling_wants_round(r->outcome) && r->outcome->joules == 0 && !*r->outcome->no_energy;
}

/* The devices go one after the other, or the GPU would fall idle between its samples. */
static void run_rows_on(running_case *c, assay_memory memory, outcome *rows)
{
    AUTO_FREE running_row *running = allocate(c->planned->row_count, sizeof *running);
    size_t count = 0;
    for (size_t i = 0; i < c->planned->row_count && !c->fixture.gpu_lost; i++) {
        if (rows[i].status == ROW_PENDING && c->planned->rows[i].variant->memory == memory) {
            running[count] = (running_row){&c->fixture, &c->planned->rows[i], &rows[i],
                                           c->round.beat, .index = (int)i};
            (c->round.timed ? begin_round : verify)(c, &running[count++]);
        }
    }
    if (c->round.timed && count > 0) {
        sampling_run_round(running, count, c->planned->limits);
    }
    if (c->round.timed && memory == ASSAY_MEMORY_CUDA) {
        time_transfers(c, running, count);
    }
    for (running_row *r = running; c->round.energy && r < running + count; r++) {
        if (wants_energy(r)) {
            energy_measure(r);
        }
    }
    for (size_t i = 0; i < count; i++) {
        call_close(&running[i]);
    }
}

bool runner_run_case(const planned_case *planned, round_settings round, outcome *rows)
{
    running_case c = {planned, .round = round};
    failure why;
    heartbeat_set(round.beat, -1, true);
    const fixture_mode mode = {.second_on_demand = round.timed};
    const bool has_inputs = fixture_open_as(&c.fixture, &planned->test_case, mode, &why);
    heartbeat_set(round.beat, -1, false);
    if (has_inputs) {
        run_rows_on(&c, ASSAY_MEMORY_CUDA, rows);
        run_rows_on(&c, ASSAY_MEMORY_PAGEABLE, rows);
        run_rows_on(&c, ASSAY_MEMORY_HOST, rows);
    }
    for (outcome *row = rows; !has_inputs && row < rows + planned->row_count; row++) {
        if (row->status == ROW_PENDING) {
            outcome_end_with(row, &why);
        }
    }
    heartbeat_set(round.beat, -1, true);
    fixture_close(&c.fixture);
    heartbeat_set(round.beat, -1, false);
    return !c.fixture.gpu_lost;
}

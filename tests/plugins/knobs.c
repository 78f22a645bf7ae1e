/* Variants whose parameters set their time and their faults. Each reports as its workspace the
 * values that it was given. */
#include <assay/plugin.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#ifndef SCALE
#define SCALE 2
#endif
#if SCALE == 3
#error "three does not compile"
#endif

enum { X, Y };

static const char *describe(const assay_case *test_case, assay_layout *layout)
{
    const int64_t n = assay_case_value(test_case, "n").integer;
    layout->arrays[X] = (assay_array){"x", ASSAY_INPUT, 64, 1, n, .stride = 8 * n};
    layout->arrays[Y] = (assay_array){"y", ASSAY_OUTPUT, 64, 1, n, .stride = 8 * n};
    layout->work = (double)n;
    layout->ceiling = "copying";
    return NULL;
}

static const char *generate(const assay_case *test_case, const assay_array *arrays, void **state)
{
    (void)state;
    for (int64_t i = 0; i < arrays[X].cols; i++) {
        ((double *)arrays[X].data)[i] = (double)(test_case->seed % 1000003) + (double)i;
    }
    return NULL;
}

static void check(const assay_case *test_case, const assay_array *before, const assay_array *after,
                  void **state, assay_verdict *verdict)
{
    (void)test_case, (void)state;
    snprintf(verdict->check, sizeof verdict->check, "exact");
    verdict->error = memcmp(before[X].data, after[Y].data, (size_t)before[X].stride) != 0;
}

static bool measure(const assay_case *test_case, const assay_shape *shapes, char *text)
{
    (void)test_case;
    return snprintf(text, ASSAY_NOTE_SIZE, "n=%d", (int)shapes[X].cols) > 0;
}

static assay_result copy_after(assay_call *call, int64_t microseconds)
{
    if (microseconds > 0) {
        nanosleep(&(struct timespec){.tv_nsec = 1000 * microseconds}, NULL);
    }
    memcpy(call->arrays[Y].data, call->arrays[X].data, (size_t)call->arrays[X].stride);
    return ASSAY_DONE;
}

static assay_result plain(assay_call *call)
{
    return copy_after(call, 0);
}

/* It is quickest where `tile` is n. */
static assay_result tiled(assay_call *call)
{
    const int64_t tile = assay_call_param(call, "tile").integer;
    call->workspace_bytes = (size_t)(*(const int *)call->variant->data + 10 * tile +
                                     assay_call_param(call, "order").integer);
    return copy_after(call, tile == call->arrays[X].cols ? 0 : 2000);
}

static const char *tile_declines(const assay_call *call)
{
    const int64_t n = assay_case_value(call->of, "n").integer;
    return assay_call_param(call, "tile").integer > 2 * n ? "the tile is too large" : NULL;
}

/* Every fault saves time. */
static assay_result faulty(assay_call *call)
{
    const char *fault = call->params->text;
    if (strcmp(fault, "crash") == 0) {
        abort();
    }
    if (strcmp(fault, "hang") == 0) {
        pause();
    }
    copy_after(call, strcmp(fault, "none") == 0 ? 2000 : 0);
    *(double *)call->arrays[Y].data +=
        strcmp(fault, "wrong") == 0 || (strcmp(fault, "edge") == 0 && call->arrays[X].cols == 1);
    return ASSAY_DONE;
}

/* With luck it is quick, and wrong only for the seed 77. */
static assay_result lucky(assay_call *call)
{
    copy_after(call, call->params->integer ? 0 : 2000);
    *(double *)call->arrays[Y].data += call->params->integer && call->of->seed == 77;
    return ASSAY_DONE;
}

static assay_result scaled(assay_call *call)
{
    call->workspace_bytes = SCALE;
    return copy_after(call, SCALE == 4 ? 0 : 2000);
}

static const assay_param tiles[] = {
    {sizeof(assay_param), "tile", "1:16:x2", .preset = "2"},
    {sizeof(assay_param), "order", .values = "rows,columns"},
    {0},
};
static const assay_param faults[] = {
    {sizeof(assay_param), "fault", .values = "none,wrong,edge,crash,hang"}, {0}};
static const assay_param lucks[] = {{sizeof(assay_param), "luck", .values = "0,1"}, {0}};
static const assay_param scales[] = {{sizeof(assay_param), "scale", "1:4", ASSAY_MACRO(SCALE)},
                                     {0}};

static int thousand = 1000;

static const assay_variant variants[] = {
    {sizeof(assay_variant), "plain", .role = ASSAY_ROLE_BASELINE, .run = plain},
    {sizeof(assay_variant), "tiled", .run = tiled, .params = tiles, .declines = tile_declines,
     .data = &thousand},
    {sizeof(assay_variant), "faulty", .run = faulty, .params = faults},
    {sizeof(assay_variant), "lucky", .run = lucky, .params = lucks},
    {sizeof(assay_variant), "scaled", .run = scaled, .params = scales},
    {0},
};

static const assay_axis axes[] = {{sizeof(assay_axis), "n", .preset = "4", .least = 1, .most = 99},
                                  {0}};
static const assay_family families[] = {{sizeof(assay_family), .name = "random"}, {0}};
static const assay_files files = {sizeof(assay_files), .measure = measure};

static double copying_rate(int threads)
{
    return 1.25e9 * threads;
}

static const assay_ceiling ceilings[] = {
    {sizeof(assay_ceiling), "copying", "entries/s", "made up", .measure = copying_rate}, {0}};

static const assay_problem problems[] = {
    {sizeof(assay_problem), "copy", "", "entries/s", axes, families, variants, .quick = "n=1,3",
     .describe = describe, .generate = generate, .check = check, .files = &files,
     .ceilings = ceilings},
    {0},
};

const assay_module assay_plugin = {sizeof(assay_module), ASSAY_PLUGIN_VERSION, "knobs", "1",
                                   .problems = problems};

/* A problem with defaults, labels and a headline size, which a report must learn from the manifest.
 */
#include <assay/plugin.h>

#include <stdio.h>

static const char *describe(const assay_case *test_case, assay_layout *layout)
{
    layout->arrays[0] = (assay_array){"x", ASSAY_INPUT, 64, 1, 1, .stride = 8};
    layout->arrays[1] = (assay_array){"y", ASSAY_OUTPUT, 64, 1, 1, .stride = 8};
    layout->work = assay_case_value(test_case, "pages").real;
    return NULL;
}

static const char *generate(const assay_case *test_case, const assay_array *arrays, void **state)
{
    (void)state;
    *(uint64_t *)arrays[0].data = test_case->seed;
    return NULL;
}

static void check(const assay_case *test_case, const assay_array *before, const assay_array *after,
                  void **state, assay_verdict *verdict)
{
    (void)test_case, (void)state;
    snprintf(verdict->check, sizeof verdict->check, "equal");
    verdict->error = memcmp(before[0].data, after[1].data, sizeof(uint64_t)) != 0;
}

static assay_result copy(assay_call *call)
{
    memcpy(call->arrays[1].data, call->arrays[0].data, sizeof(uint64_t));
    return ASSAY_DONE;
}

static const assay_axis axes[] = {
    {sizeof(assay_axis), "pages", "the size", .preset = "1", .most = 99},
    {sizeof(assay_axis), "spare", "follows the size", .preset = "pages", .most = 99},
    {sizeof(assay_axis), "bytes", "has the name of a later column", .preset = "3", .most = 99},
    {sizeof(assay_axis), "order", "a choice", ASSAY_AXIS_CHOICE, .preset = "up,down"},
    {0},
};

static const assay_label labels[] = {
    {sizeof(assay_label), "pages", "memory (KiB)", .scale = 4, .times = "bytes"},
    {0},
};

static const assay_family families[] = {{sizeof(assay_family), "seeded", .summary = "the seed"},
                                        {0}};

static const assay_variant variants[] = {
    {sizeof(assay_variant), "cpu", .role = ASSAY_ROLE_TUNED, .run = copy},
    {sizeof(assay_variant), "plain", .role = ASSAY_ROLE_BASELINE, .run = copy},
    {0},
};

static const assay_problem problems[] = {
    {.size = sizeof(assay_problem),
     .name = "copy",
     .summary = "copies a number",
     .rate_unit = "pages/s",
     .headline_size = 2,
     .labels = labels,
     .axes = axes,
     .families = families,
     .variants = variants,
     .quick = "pages=1",
     .describe = describe,
     .generate = generate,
     .check = check},
    {0},
};

const assay_module assay_plugin = {sizeof(assay_module), ASSAY_PLUGIN_VERSION, "described", "1",
                                   .problems = problems};

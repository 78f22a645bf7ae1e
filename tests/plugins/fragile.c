/* A problem whose check trusts the answer, so that a wrong one makes it hang or crash. */
#include <assay/plugin.h>

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { Y };
enum { END, LOOP, OUTSIDE };

static const char *describe(const assay_case *test_case, assay_layout *layout)
{
    (void)test_case;
    layout->arrays[Y] = (assay_array){"y", ASSAY_OUTPUT, 8, 1, 1, .stride = 1};
    return NULL;
}

static const char *generate(const assay_case *test_case, const assay_array *arrays, void **state)
{
    (void)test_case, (void)arrays, (void)state;
    return NULL;
}

static void check(const assay_case *test_case, const assay_array *before, const assay_array *after,
                  void **state, assay_verdict *verdict)
{
    (void)test_case, (void)before, (void)state;
    const uint8_t next = *(uint8_t *)after[Y].data;
    if (next == LOOP) {
        pause();
    }
    if (next == OUTSIDE) {
        prctl(PR_SET_DUMPABLE, 0);
        raise(SIGABRT);
    }
    verdict->error = next;
}

static assay_result answer(assay_call *call);

static const assay_variant variants[] = {
    [END] = {sizeof(assay_variant), "ends", .run = answer},
    [LOOP] = {sizeof(assay_variant), "loops", .run = answer},
    [OUTSIDE] = {sizeof(assay_variant), "strays", .run = answer},
    {0},
};

static assay_result answer(assay_call *call)
{
    *(uint8_t *)call->arrays[Y].data = (uint8_t)(call->variant - variants);
    return ASSAY_DONE;
}

static const assay_axis axes[] = {
    {sizeof(assay_axis), "n", .preset = "1", .least = 1, .most = 9},
    {0},
};
static const assay_family families[] = {{sizeof(assay_family), .name = "empty"}, {0}};

static const assay_problem problems[] = {
    {sizeof(assay_problem), "chain", "", "links/s", axes, families, variants, .describe = describe,
     .generate = generate, .check = check},
    {0},
};

const assay_module assay_plugin = {sizeof(assay_module), ASSAY_PLUGIN_VERSION, "fragile", "1",
                                   .problems = problems};

/* Splitting a sweep into shards, and joining folders. */
#include "problems/problems.h"
#include "support/folders.h"

#include "plan/shard.h"
#include "support/memory.h"
#include "support/paths.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

#define SWEEP "sweep small.suite --samples 2"

enum { SHARDS = 5 };

static plan plan_shard(shard *part, const catalog *known, int threads)
{
    plan work = {.timed = true};
    failure why;
    omp_set_num_threads(threads);
    assert_true(shard_plan(part, &work, known, "large.suite", &(settings){0}, &why));
    return work;
}

static bool has_case(const plan *work, const planned_case *wanted)
{
    char *arguments = case_args(&wanted->test_case);
    bool found = false;
    for (size_t i = 0; !found && i < work->count; i++) {
        char *other = case_args(&work->cases[i].test_case);
        found = strcmp(arguments, other) == 0;
        free(other);
    }
    free(arguments);
    return found;
}

/* The cores decide which rows of this suite are too slow, and which come up twice. */
static void test_shards_agree_across_machines(void **state)
{
    (void)state;
    static const int cores[SHARDS] = {1, 2, 16, 64, 256};
    write_text("large.suite", "gf2-mul n=64:32768:x2 seed=1,2,3\n"
                              "gf256-rref n=64:4096:x2 variant=cpu threads=1,2\n"
                              "gf256-rref n=64:8192:x2 variant=cpu\n");
    catalog known;
    assert_true(catalog_open(&known, builtin_problems, &(failure){0}));
    plan whole = plan_shard(&(shard){.count = 1}, &known, 16);
    plan parts[SHARDS];
    shard shards[SHARDS];
    for (int i = 0; i < SHARDS; i++) {
        shards[i] = (shard){.index = i, .count = SHARDS};
        parts[i] = plan_shard(&shards[i], &known, cores[i]);
        assert_int_equal(shards[i].checksum, shards[0].checksum);
    }
    double loads[SHARDS] = {0};
    double total = 0;
    double largest_cost = 0;
    for (const planned_case *planned = whole.cases; planned < whole.cases + whole.count;
         planned++) {
        const double cost = case_cost(&whole, planned);
        int owners = 0;
        for (int i = 0; i < SHARDS; i++) {
            owners += has_case(&parts[i], planned);
            loads[i] += has_case(&parts[i], planned) ? cost : 0;
        }
        assert_int_equal(owners, 1);
        total += cost;
        largest_cost = fmax(largest_cost, cost);
    }
    for (int i = 0; i < SHARDS; i++) {
        assert_true(loads[i] <= fmax(largest_cost, 1.1 * total / SHARDS));
        plan_free(&parts[i]);
    }
    plan_free(&whole);
    catalog_close(&known);
}

static void test_shards_make_the_whole(void **state)
{
    (void)state;
    run_assay(0, SWEEP " --out whole");
    run_assay(0, "merge s2 s0 s1 --out joined");
    assert_same_rows("whole", "joined");
    assert_int_equal(count_runs("joined"), 3);
    assert_contains(run_assay(0, "report joined").out, "flint");
    assert_contains(run_assay(0, "compare joined joined").out, "0 faster, 0 slower");
    assert_contains(run_assay(2, "merge s0 s1 s2 --out joined").err, "already there");
    run_shell("test $(\"$ASSAY\" " SWEEP " --shard 1/3 --dry-run | wc -l) ="
              " $(cat s1/*[!s].csv | grep -vc ^problem)");
}

static void test_empty_shard(void **state)
{
    (void)state;
    run_assay(0, "sweep gf2-mul n=8 variant=cpu --samples 1 --shard 0/2 --out one");
    run_assay(0, "sweep gf2-mul n=8 variant=cpu --samples 1 --shard 1/2 --out none");
    run_assay(0, "merge one none --out both");
    assert_same_rows("one", "both");
    assert_contains(run_assay(2, "merge s0 s1 one --out x").err, "shards of different plans");
}

static void test_gaps_are_named(void **state)
{
    (void)state;
    run_shell("cp -r s1 torn && sed -i /finished/s/true/false/ torn/manifest.json &&"
              "truncate -s -30 torn/gf2-mul.csv");
    assert_contains(run_assay(2, "merge s1 --out x").err, "missing shards: 0/3, 2/3");
    assert_contains(run_assay(2, "merge s0 torn --out x").err,
                    "missing shards: 2/3; unfinished: shard 1/3 in torn");
    assert_contains(run_assay(0, "merge s0 torn --out some --partial").err, "missing shards: 2/3");
    assert_contains(run_assay(0, "compare some some").out, "some is unfinished");
    run_assay(0, SWEEP " --shard 1/3 --out torn --resume");
    run_assay(0, "merge s0 torn s2 --out mended");
    assert_same_rows("whole", "mended");
}

static void test_refusals_leave_nothing(void **state)
{
    (void)state;
    static const struct {
        const char *change, *others, *cause;
    } refusals[] = {
        {"true", "s0 s1 s2", "both hold shard 0/3"},
        {"true", "s1 s2 whole", "both time gf2-mul n="},
        {"rm bad/manifest.json", "s1 s2", "bad/manifest.json: No such"},
        {"rm bad/gf2-mul.csv", "s1 s2", "bad/gf2-mul.csv: No such"},
        {"rm bad/gf2-mul.*", "s1 s2", "bad/gf2-mul.csv: 0 of the"},
        {"rm bad/gf2-mul.samples.csv", "s1 s2", "bad/gf2-mul.samples.csv: there are 0"},
        {"truncate -s -50 bad/gf2-mul.csv", "s1 s2", "bad/gf2-mul.csv:"},
        {"sed -i '$d' bad/gf2-mul.csv", "s1 s2", "has no row in bad/gf2-mul.csv"},
        {"sed -i 2p bad/gf2-mul.samples.csv", "s1 s2", "bad/gf2-mul.samples.csv:3: sample"},
        {"sed -i 2s/pass/past/ bad/gf2-mul.csv", "s1 s2", "bad/gf2-mul.csv:2: status"},
        {"cp s1/gf2-mul.* bad", "s1 s2", "bad/gf2-mul.csv:2: run_id"},
    };
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        run_shell("rm -rf bad && cp -r s0 bad");
        run_shell(refusals[i].change);
        char *command = format_text("merge bad %s --out x", refusals[i].others);
        assert_contains(run_assay(2, command).err, refusals[i].cause);
        run_shell("test -z \"$(ls -A x 2>/dev/null)\"");
        free(command);
    }
    run_shell("rm -rf bad && cp -r whole bad && sed -i '$d' bad/gf2-mul.csv");
    assert_contains(run_assay(2, "report bad").err, "has no row in bad/gf2-mul.csv");
    run_shell("rm bad/*.samples.csv");
    assert_contains(run_assay(2, "report bad").err, "rows are there");
    assert_contains(run_assay(2, "merge whole whole --out x").err, "both hold run");
    assert_contains(run_assay(2, SWEEP " --shard 3/3 --dry-run").err, "I from 0 to N-1");
    assert_contains(run_assay(2, "sweep - --shard 0/3 --dry-run <small.suite").err, "in a file");
}

/* The verification lacks a column, as if an older release had written it. */
static void test_sweep_with_verification(void **state)
{
    (void)state;
    run_assay(0, "verify gf2-mul n=1,99 variant=cpu,flint --out checked");
    run_shell("cut -d, -f1-2,4- checked/gf2-mul.csv >cut && mv cut checked/gf2-mul.csv");
    run_assay(0, "merge checked whole --out first");
    run_assay(0, "merge whole checked --out last");
    run_shell("test \"$(head -1 first/gf2-mul.csv)\" = \"$(head -1 whole/gf2-mul.csv)\"");
    run_shell("test $(grep -c ',cpu,.*,cold,1,1,1,' last/gf2-mul.csv) = 4");
    run_shell("grep ,cold,1,1,1, last/gf2-mul.csv | tail -1 | grep -q madd/s");
    const char *out = run_assay(0, "compare whole last").out;
    assert_contains(out, "0 slower, 2 only in new\n");
    assert_contains(run_assay(0, "report last").out, "99");
}

static void test_first_release_opens_whole(void **state)
{
    (void)state;
    AUTO_FREE char *stored = installed_path("tests/stored/h200");
    assert_int_equal(symlink(stored, "stored"), 0);
    run_assay(0, "merge stored --out again");
    run_shell("for file in stored/*.csv; do cmp $file again/${file#*/} || exit; done");
    const char *out = run_assay(0, "compare stored again").out;
    assert_contains(out, "The build and the machine are the same");
    assert_null(strstr(out, "only in"));

    /* Its rows have no column `vectors`. */
    run_assay(0, "sweep tridiag-eig n=2048 variant=cpu threads=1 --samples 3 --out same");
    assert_null(strstr(run_assay(0, "compare stored same --threshold 100000%").out, "only in new"));
    run_assay(0, "sweep tridiag-eig n=64 vectors=all variant=cpu threads=1 --samples 3 --out more");
    run_assay(0, "merge stored more --out mixed");
    assert_null(strstr(run_assay(0, "compare stored mixed").out, "only in old"));
    assert_contains(run_assay(0, "table stored tridiag-eig vectors=none variant=cpu").out, "2048");
}

static int set_up(void **state)
{
    const int status = enter_scratch(state);
    write_text("small.suite", "gf2-mul n=1:7 variant=cpu,flint\ngf256-rref n=4,5 variant=cpu\n");
    run_assay(0, SWEEP " --shard 0/3 --out s0");
    run_assay(0, SWEEP " --shard 1/3 --out s1");
    run_assay(0, SWEEP " --shard 2/3 --out s2");
    return status;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_shards_agree_across_machines),
        cmocka_unit_test(test_shards_make_the_whole),
        cmocka_unit_test(test_empty_shard),
        cmocka_unit_test(test_gaps_are_named),
        cmocka_unit_test(test_refusals_leave_nothing),
        cmocka_unit_test(test_sweep_with_verification),
        cmocka_unit_test(test_first_release_opens_whole),
    };
    return RUN_TESTS(tests, set_up, leave_scratch);
}

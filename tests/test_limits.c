/* What the harness learns from /proc and /sys, here from files that stand for them. */
#include "problems/problems.h"
#include "support/testing.h"

#include "device/cgroup.h"
#include "device/cpu_name.h"
#include "device/limits.h"
#include "engine/rounds.h"
#include "support/paths.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

#define UNIFIED "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"

static void place(const char *folder, const char *name, const char *text)
{
    failure why;
    assert_true(make_folder(folder, &why));
    write_file(folder, name, text);
}

static void assert_limits(double memory_bytes, double cpus)
{
    const cgroup_limits found = cgroup_read_limits(".");
    assert_true(found.memory_bytes == memory_bytes);
    assert_true(found.cpus == cpus);
}

static void test_ancestors_bind_a_group(void **state)
{
    (void)state;
    assert_limits(INFINITY, INFINITY);
    place("proc/self", "cgroup", "0::/job/step\n");
    place("proc/self", "mountinfo", "1 0 8:1 / / rw - ext4 /dev/sda rw\n" UNIFIED);
    place("sys/fs/cgroup/job/step", "memory.max", "max\n");
    place("sys/fs/cgroup/job/step", "cpu.max", "max 100000\n");
    place("sys/fs/cgroup/other", "memory.max", "5\n");
    assert_limits(INFINITY, INFINITY);
    place("sys/fs/cgroup/job", "memory.max", "1000\n");
    place("sys/fs/cgroup", "memory.max", "2000\n");
    place("sys/fs/cgroup/job/step", "cpu.max", "250000 100000\n");
    assert_limits(1000, 2.5);
}

static void test_a_container_under_version_1(void **state)
{
    (void)state;
    place("proc/self", "cgroup",
          "4:memory:/docker/a/inner\n3:cpuset:/b\n2:cpu,cpuacct:/docker/a\n");
    place("proc/self", "mountinfo",
          "5 1 0:5 /docker/a /sys/memory ro - cgroup cgroup rw,memory\n"
          "6 1 0:6 /docker/a /sys/cpu ro - cgroup cgroup rw,cpu,cpuacct\n");
    place("sys/memory/inner", "memory.limit_in_bytes", "4096\n");
    place("sys/cpu", "cpu.cfs_quota_us", "-1\n");
    place("sys/cpu", "cpu.cfs_period_us", "100000\n");
    assert_limits(4096, INFINITY);
    place("sys/cpu", "cpu.cfs_quota_us", "50000\n");
    assert_limits(4096, 0.5);
}

static void test_limits_set_the_threads_and_skip_cases(void **state)
{
    (void)state;
    place("proc/self", "cgroup", "0::/\n");
    place("proc/self", "mountinfo", UNIFIED);
    place("sys/fs/cgroup", "memory.max", "1000000\n");
    place("sys/fs/cgroup", "cpu.max", "350000 100000\n");
    unsetenv("OMP_NUM_THREADS");
    omp_set_num_threads(8);
    limits_apply(".");

    failure why;
    catalog known;
    settings arguments = {0};
    plan work = {0};
    worker w;
    assert_true(catalog_open(&known, builtin_problems, &why));
    assert_true(settings_add_line(&arguments, (char[]){"n=1000 variant=cpu"}, &why));
    assert_true(plan_add(&work, &known, "det", &arguments, &why));
    assert_int_equal(work.cases->rows->threads, 3);
    assert_true(worker_open(&w, &work, &why));
    outcome *rows = rounds_run_case(&w, 0, &why);
    assert_int_equal(rows->status, ROW_SKIP);
    assert_contains(rows->verdict.note, "the machine has 0.001");
    free(rows);
    worker_close(&w);
    plan_free(&work);
    settings_free(&arguments);
    catalog_close(&known);
}

static void test_names_of_cpus(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"processor\t: 0\nmodel\t\t: 1\nmodel name\t: Chip 9\n", "Chip 9"},
        {"CPU implementer\t: 0x41\nCPU variant\t: 0x0\nCPU part\t: 0xd4f\n", "Arm Neoverse V2"},
        {"CPU implementer\t: 0x61\nCPU part\t: 0x022\n", "Arm implementer 0x61, part 0x022"},
        {"processor\t: 0\n", ""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char name[64];
        write_text("cpuinfo", cases[i][0]);
        cpu_name_read(name, sizeof name, "cpuinfo");
        assert_string_equal(name, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(test_ancestors_bind_a_group),
        IN_SCRATCH(test_a_container_under_version_1),
        IN_SCRATCH(test_limits_set_the_threads_and_skip_cases),
        IN_SCRATCH(test_names_of_cpus),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}

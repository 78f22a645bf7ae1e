/* `verify --sanitize`. The self-test shows each kind of fault being caught. */
#include "support/testing.h"

#include "engine/findings.h"

#include <stdlib.h>

#define FAULTY " --sanitize --samples 2 --plugin \"$PLUGINS\"/faulty.so"

static void assert_finding(finding_kind kind, const char *note, const char *log)
{
    char found[ASSAY_NOTE_SIZE] = "";
    assert_int_equal(findings_read(found, log), kind);
    assert_string_equal(found, note);
}

static void test_logs_of_compute_sanitizer(void **state)
{
    (void)state;
#define BANNER "========= COMPUTE-SANITIZER\n"
    assert_finding(FINDING_NONE, "", BANNER "a plug-in's own Error: line\n");
    assert_finding(FINDING_FAULT, "Invalid __global__ read of size 4 bytes at my.cu:11",
                   BANNER "========= Invalid __global__ read of size 4 bytes\n"
                          "=========     at sum(int *, int)+0x70 in my.cu:11\n"
                          "=========     by thread (3,0,0) in block (0,0,0)\n"
                          "=========\n");
    assert_finding(FINDING_FAULT, "Barrier error detected. Invalid arguments. in sum",
                   BANNER "========= Barrier error detected. Invalid arguments.\n"
                          "=========     at sum<float>(float *)+0x70\n"
                          "=========\n"
                          "========= Another\n"
                          "=========     at other()+0x10 in other.cu:1\n");
    assert_finding(
        FINDING_FAULT, "Race reported between Write access at my.cu:12, and a read at my.cu:14",
        BANNER "========= Error: Race reported between Write access at sum()+0x30 in my.cu:12\n"
               "=========     and Read access at sum()+0x50 in my.cu:14 [4 hazards]\n");
    assert_finding(FINDING_LIMIT, "Device not supported",
                   BANNER "========= Error: Device not supported\n");
}

static void test_logs_of_valgrind(void **state)
{
    (void)state;
    assert_finding(FINDING_FAULT, "Invalid read of size 2 at my.c:7",
                   "==41== Thread 2:\n"
                   "==41== Invalid read of size 2\n"
                   "==41==    at 0x48: memmove (./coregrind/vg_replace_strmem.c:1398)\n"
                   "==41==    by 0x49: copy (/home/my work/my.c:7)\n");
    assert_finding(FINDING_FAULT,
                   "The outputs have uninitialised values, from memory that was set aside in mine",
                   "==41== Syscall param write(buf) points to uninitialised byte(s)\n"
                   "==41==    at 0x48: write (./io/../sysdeps/unix/sysv/linux/write.c:26)\n"
                   "==41==  Uninitialised value was created by a stack allocation\n"
                   "==41==    at 0x4A: mine (in /home/my.so)\n");
    assert_finding(FINDING_LIMIT, "valgrind: Unrecognised instruction in mine",
                   "vex amd64->IR: unhandled instruction bytes: 0x62\n"
                   "==41== valgrind: Unrecognised instruction at address 0x4a.\n"
                   "==41==    at 0x4A: mine (in /home/my.so)\n");
}

static void need_valgrind(void)
{
    if (system("command -v valgrind >/dev/null") != 0) {
        skip_for_lack_of("Valgrind");
    }
}

static void test_a_finding_fails_its_row_each_time(void **state)
{
    (void)state;
    need_valgrind();
    run_assay(0, "verify scale n=5 variant=reads_past --plugin \"$PLUGINS\"/faulty.so");
    const char *out =
        run_assay(1, "verify scale n=5,6 variant=reads_past,right --out found" FAULTY).out;
    assert_contains(out, " at faulty.c:");
    assert_contains(out, "faulty.so' --sanitize\n");
    assert_contains(out, "2 passed, 2 failed, 0 skipped");
    run_shell("test \"$(grep -c ',reads_past,.*,fail,.* at faulty.c:' found/scale.csv)\" = 2");
}

/* It is compiled for this CPU, whose instructions Valgrind may lack. */
static void test_a_plugin_from_source(void **state)
{
    (void)state;
    need_valgrind();
    assert_contains(run_assay(0, "verify cholesky n=9 batch=5 variant=tiled --sanitize --plugin "
                                 "\"$SOURCES\"/cholesky.c")
                        .out,
                    "1 passed, 0 failed, 0 skipped");
}

static void test_our_kernels_on_a_users_file(void **state)
{
    (void)state;
    need_valgrind();
    write_text("my matrix, it's.txt", "1 2\n3 4\n");
    assert_contains(
        run_assay(0, "verify det \"input=my matrix, it's.txt\" variant=cpu,lapack --sanitize").out,
        "2 passed");
}

#ifndef __SANITIZE_ADDRESS__
static void assert_machine_lacks(const char *tool, const char *complaint)
{
    write_text("valgrind", tool);
    run_shell(
        "chmod +x valgrind && PATH=$PWD:$PATH \"$ASSAY\" verify scale n=5 variant=right" FAULTY
        " >said 2>&1; test $? = 3 && ! grep -q '1 passed' said");
    assert_contains(contents("said"), complaint);
}

static void test_a_tool_that_cannot_run_is_no_pass(void **state)
{
    (void)state;
    run_shell(
        "PATH=/nowhere \"$ASSAY\" verify det n=2 variant=cpu --sanitize 2>said; test $? = 3 &&"
        "grep -q 'cannot run valgrind: .*not found' said");
    assert_machine_lacks("#!/bin/sh\necho out of order; exit 1\n",
                         "cannot run valgrind: out of order");
    assert_machine_lacks("#!/bin/sh\nexit 0\n", "it ended without a word");
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_logs_of_compute_sanitizer),
        cmocka_unit_test(test_logs_of_valgrind),
        cmocka_unit_test(test_a_finding_fails_its_row_each_time),
        cmocka_unit_test(test_our_kernels_on_a_users_file),
        cmocka_unit_test(test_a_plugin_from_source),
#ifndef __SANITIZE_ADDRESS__
        cmocka_unit_test(test_a_tool_that_cannot_run_is_no_pass),
#endif
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}

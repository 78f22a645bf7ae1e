/* cmocka, and what several tests share. */
#pragma once

/* This comes first, because cmocka makes `fail` a macro. */
#include "support/failure.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <assay/context.h>
#include <assay/plugin.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Runs a group of tests, and gives the status for `main` to return. cmocka's own result is the
 * number of failures, and CTest would take three of them for a skip. */
#define RUN_TESTS(tests, set_up, tear_down)                                                        \
    status_of_tests(cmocka_run_group_tests(tests, set_up, tear_down))
int status_of_tests(int failures);

/* Skips this test. Unless another fails, the whole program then counts as skipped. */
void skip_for_lack_of(const char *what);

/* Unlike cmocka's assert_float_equal, this fails for NaN. */
void assert_near(const char *label, double found, double expected, double distance);
void assert_contains(const char *text, const char *part);

/* The device that a test's one argument names. If that is a GPU and there is none, the program
 * ends with the status of a skip. */
assay_memory device_under_test(int argc, char **argv);

assay_memory method_device(const char *method);

/* Sets each of a problem's methods that can run on the device in turn. `*index` starts at 0. The
 * test fails if there is none. */
const char *next_method(assay_context *context, const char *problem, assay_memory device,
                        size_t *index);

#define FOR_EACH_METHOD_OF(name, context, problem, device)                                         \
    for (size_t cursor = 0; ((name) = next_method(context, problem, device, &cursor));)

/* Makes a scratch folder the current one for a group of tests, and removes it. */
int enter_scratch(void **state);
int leave_scratch(void **state);

/* The same for one test of such a group, in an empty folder inside the group's. */
#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_empty_folder, leave_folder)
int enter_empty_folder(void **state);
int leave_folder(void **state);

void write_text(const char *path, const char *text);
void write_file(const char *folder, const char *name, const char *text);

/* For the caller to free. */
char *read_text(const char *path);

/* The text lasts until the next call. */
const char *contents(const char *path);

size_t count_files(const char *pattern);

/* What the program printed. It lasts until the next run. */
typedef struct {
    const char *out, *err;
} printed;

/* Runs `assay ARGUMENTS` through the shell, and asserts its exit status. In the arguments, $PLUGINS
 * is the folder of the tests' modules, and $SOURCES that of their sources. */
printed run_assay(int status, const char *arguments);

/* Runs a shell command, and asserts that it succeeds. */
void run_shell(const char *command);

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

/* The device that a test's one argument names. If that is a GPU and there is none, the program
 * ends with the status of a skip. */
assay_memory device_under_test(int argc, char **argv);

assay_memory method_device(const char *method);

/* Sets each of a problem's methods that can run on the device in turn. `*index` starts at 0. */
const char *next_method(assay_context *context, const char *problem, assay_memory device,
                        size_t *index);

#define FOR_EACH_METHOD_OF(name, context, problem, device)                                         \
    for (size_t cursor = 0; ((name) = next_method(context, problem, device, &cursor));)

void assert_near(const char *method, double found, double expected, double distance);

/* Makes a scratch folder the current one for a group of tests, and removes it. */
int enter_scratch(void **state);
int leave_scratch(void **state);

void write_text(const char *path, const char *text);

/* For the caller to free. */
char *read_text(const char *path);

/* What the program printed. It lasts until the next run. */
typedef struct {
    const char *out, *err;
} printed;

/* Runs `assay ARGUMENTS` through the shell, and asserts its exit status. In the arguments, $PLUGINS
 * is the folder of the tests' modules, and $SOURCES that of their sources. */
printed run_assay(int status, const char *arguments);

void assert_contains(const char *text, const char *part);

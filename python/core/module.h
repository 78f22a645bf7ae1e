/* assay._core: libassay's calls, on Python's stable ABI.
 *
 * The Python side checks shapes and types, and allocates the results. These functions trust it.
 */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

extern PyMethodDef bits_functions[];
extern PyMethodDef context_functions[];
extern PyMethodDef field_functions[];
extern PyMethodDef lyra2_functions[];
extern PyMethodDef real_functions[];
extern PyMethodDef view_functions[];

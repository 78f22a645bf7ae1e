/* The library's contexts as Python objects, and its statuses as exceptions. */
#pragma once

#include "module.h"

#include <assay/context.h>

/* A converter for PyArg_ParseTuple, which gives an `assay_context *`. */
int to_context(PyObject *object, void *result);

/* Takes back the GIL that PyEval_SaveThread gave up, and returns None or raises the failure. */
PyObject *finish_call(PyThreadState *thread, const assay_context *context, assay_status status);

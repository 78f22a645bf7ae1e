#include "context.h"
#include "view.h"

#include <assay/lyra2.h>

/* Each string is a matrix of one row. */
static assay_strings strings_of(const view *v)
{
    return (assay_strings){.data = v->data, .length = v->cols, .stride = v->stride};
}

static PyObject *lyra2(PyObject *Py_UNUSED(module), PyObject *args)
{
    assay_context *context = NULL;
    const view *digests = NULL, *passwords = NULL, *salts = NULL;
    assay_lyra2_parameters parameters = {0};
    int version = 0;
    if (!PyArg_ParseTuple(args, "O&O&O&O&iLLL", to_context, &context, to_view, &digests, to_view,
                          &passwords, to_view, &salts, &version, &parameters.time, &parameters.rows,
                          &parameters.cols)) {
        return NULL;
    }
    parameters.version = (assay_lyra2_version)version;
    parameters.length = digests->cols;
    PyThreadState *thread = PyEval_SaveThread();
    return finish_call(thread, context,
                       assay_lyra2(context, digests->data, strings_of(passwords), strings_of(salts),
                                   digests->count * digests->rows, parameters));
}

PyMethodDef lyra2_functions[] = {{"lyra2", lyra2, METH_VARARGS, NULL}, {0}};

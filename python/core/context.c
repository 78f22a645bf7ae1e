#include "context.h"

#include <assay/gf256.h>

static const char CAPSULE_NAME[] = "assay.context";

static PyObject *exception_for(assay_status status)
{
    switch (status) {
    case ASSAY_BAD_ARGUMENT:
    case ASSAY_NOT_FINITE:
        return Py_NewRef(PyExc_ValueError);
    case ASSAY_OUT_OF_MEMORY:
        return Py_NewRef(PyExc_MemoryError);
    case ASSAY_NO_SOLUTION:
    case ASSAY_SINGULAR: {
        PyObject *linalg = PyImport_ImportModule("numpy.linalg");
        PyObject *type = linalg ? PyObject_GetAttrString(linalg, "LinAlgError") : NULL;
        Py_XDECREF(linalg);
        return type;
    }
    default:
        return Py_NewRef(PyExc_RuntimeError);
    }
}

static PyObject *none_or_raise(const assay_context *context, assay_status status)
{
    if (status == ASSAY_OK) {
        Py_RETURN_NONE;
    }
    PyObject *type = exception_for(status);
    if (type) {
        PyErr_Format(type, "%s", assay_context_message(context));
        Py_DECREF(type);
    }
    return NULL;
}

PyObject *finish_call(PyThreadState *thread, const assay_context *context, assay_status status)
{
    PyEval_RestoreThread(thread);
    return none_or_raise(context, status);
}

int to_context(PyObject *object, void *result)
{
    assay_context *context = PyCapsule_GetPointer(object, CAPSULE_NAME);
    *(assay_context **)result = context;
    return context != NULL;
}

static void destroy(PyObject *capsule)
{
    assay_context_destroy(PyCapsule_GetPointer(capsule, CAPSULE_NAME));
}

static PyObject *create_context(PyObject *Py_UNUSED(module), PyObject *stream_handle)
{
    void *stream = PyLong_AsVoidPtr(stream_handle);
    if (PyErr_Occurred()) {
        return NULL;
    }
    assay_context *context = assay_context_create();
    if (!context) {
        return PyErr_NoMemory();
    }
    assay_context_set_stream(context, stream);
    PyObject *capsule = PyCapsule_New(context, CAPSULE_NAME, destroy);
    if (!capsule) {
        assay_context_destroy(context);
    }
    return capsule;
}

static PyObject *set_device(PyObject *Py_UNUSED(module), PyObject *args)
{
    assay_context *context = NULL;
    int device = 0;
    if (!PyArg_ParseTuple(args, "O&i", to_context, &context, &device)) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    return finish_call(thread, context, assay_context_set_device(context, device));
}

static PyObject *set_options(PyObject *Py_UNUSED(module), PyObject *args)
{
    assay_context *context = NULL;
    const char *method = NULL;
    int threads = 0;
    Py_ssize_t limit = 0;
    if (!PyArg_ParseTuple(args, "O&sin", to_context, &context, &method, &threads, &limit)) {
        return NULL;
    }
    if (assay_context_set_method(context, method) != ASSAY_OK) {
        return PyErr_Format(PyExc_ValueError, "there is no method '%s'; assay.methods lists them",
                            method);
    }
    PyThreadState *thread = PyEval_SaveThread();
    assay_status status = assay_context_set_threads(context, threads);
    if (status == ASSAY_OK) {
        status = assay_context_set_memory_limit(context, (size_t)limit);
    }
    return finish_call(thread, context, status);
}

static PyObject *set_polynomial(PyObject *Py_UNUSED(module), PyObject *args)
{
    assay_context *context = NULL;
    int polynomial = 0;
    if (!PyArg_ParseTuple(args, "O&i", to_context, &context, &polynomial)) {
        return NULL;
    }
    return none_or_raise(context, assay_gf256_set_polynomial(context, (unsigned)polynomial));
}

static PyObject *workspace_bytes(PyObject *Py_UNUSED(module), PyObject *object)
{
    assay_context *context = NULL;
    return to_context(object, &context) ? PyLong_FromSize_t(assay_context_workspace_bytes(context))
                                        : NULL;
}

static PyObject *method_name(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *problem = NULL;
    Py_ssize_t index = 0;
    if (!PyArg_ParseTuple(args, "sn", &problem, &index)) {
        return NULL;
    }
    return Py_BuildValue("z", assay_method_name(problem, (size_t)index));
}

static PyObject *can_run(PyObject *Py_UNUSED(module), PyObject *args)
{
    assay_context *context = NULL;
    const char *problem = NULL;
    const char *method = NULL;
    if (!PyArg_ParseTuple(args, "O&ss", to_context, &context, &problem, &method)) {
        return NULL;
    }
    return PyBool_FromLong(assay_method_check(context, problem, method) == ASSAY_OK);
}

PyMethodDef context_functions[] = {
    {"create_context", create_context, METH_O, NULL},
    {"set_device", set_device, METH_VARARGS, NULL},
    {"set_options", set_options, METH_VARARGS, NULL},
    {"set_polynomial", set_polynomial, METH_VARARGS, NULL},
    {"workspace_bytes", workspace_bytes, METH_O, NULL},
    {"method_name", method_name, METH_VARARGS, NULL},
    {"can_run", can_run, METH_VARARGS, NULL},
    {0},
};

/* The calls over GF(2), whose views are packed, and over GF(256), whose views are not. */
#include "context.h"
#include "view.h"

#include <assay/gf2.h>
#include <assay/gf256.h>

static assay_gf2_matrix gf2(const view *v)
{
    return (assay_gf2_matrix){(void *)v->data, v->rows, v->cols,
                              v->row_stride / (int64_t)sizeof(uint64_t)};
}

static assay_gf256_matrix gf256(const view *v)
{
    return (assay_gf256_matrix){v->data, v->rows, v->cols, v->row_stride};
}

static view one_of(const view *batch, int64_t index)
{
    view one = *batch;
    one.data = view_matrix(batch, index);
    return one;
}

static view as_one(const view *stacked)
{
    view one = *stacked;
    one.rows *= stacked->count;
    return one;
}

static assay_status multiply_one(assay_context *context, view c, view a, view b, unsigned options)
{
    return a.packed ? assay_gf2_mul(context, gf2(&c), gf2(&a), gf2(&b), options)
                    : assay_gf256_mul(context, gf256(&c), gf256(&a), gf256(&b), options);
}

static assay_status multiply_each(assay_context *context, const view *c, const view *a,
                                  const view *b, unsigned options)
{
    const bool shares_b = b->stride == 0 && a->count == c->count && view_is_stacked(a);
    if (shares_b && c->count * c->rows <= ASSAY_MAX_DIMENSION) {
        return multiply_one(context, as_one(c), as_one(a), *b, options);
    }
    assay_status status = ASSAY_OK;
    for (int64_t i = 0; i < c->count && status == ASSAY_OK; i++) {
        status = multiply_one(context, one_of(c, i), one_of(a, i), one_of(b, i), options);
    }
    return status;
}

static PyObject *multiply(PyObject *Py_UNUSED(module), PyObject *args)
{
    assay_context *context = NULL;
    const view *c = NULL, *a = NULL, *b = NULL;
    int transpose_b = false;
    if (!PyArg_ParseTuple(args, "O&O&O&O&p", to_context, &context, to_view, &c, to_view, &a,
                          to_view, &b, &transpose_b)) {
        return NULL;
    }
    const unsigned options = transpose_b != b->transposed ? ASSAY_MUL_TRANSPOSE_B : 0;
    PyThreadState *thread = PyEval_SaveThread();
    return finish_call(thread, context, multiply_each(context, c, a, b, options));
}

static assay_status transpose_one(assay_context *context, view t, view a)
{
    return a.packed ? assay_gf2_transpose(context, gf2(&t), gf2(&a))
                    : assay_gf256_transpose(context, gf256(&t), gf256(&a));
}

static PyObject *transpose(PyObject *Py_UNUSED(module), PyObject *args)
{
    assay_context *context = NULL;
    const view *t = NULL, *a = NULL;
    if (!PyArg_ParseTuple(args, "O&O&O&", to_context, &context, to_view, &t, to_view, &a)) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    assay_status status = ASSAY_OK;
    for (int64_t i = 0; i < a->count && status == ASSAY_OK; i++) {
        status = transpose_one(context, one_of(t, i), one_of(a, i));
    }
    return finish_call(thread, context, status);
}

static PyObject *rref(PyObject *Py_UNUSED(module), PyObject *args)
{
    assay_context *context = NULL;
    const view *r = NULL, *a = NULL;
    void *ranks = NULL, *pivots = NULL, *rows = NULL;
    if (!PyArg_ParseTuple(args, "O&O&O&|O&O&O&", to_context, &context, to_view, &r, to_view, &a,
                          to_address, &ranks, to_address, &pivots, to_address, &rows)) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    return finish_call(
        thread, context,
        a->packed ? assay_gf2_rref(context, gf2(r), ranks, pivots, rows, gf2(a), a->count)
                  : assay_gf256_rref(context, gf256(r), ranks, pivots, rows, gf256(a), a->count));
}

static PyObject *rank(PyObject *Py_UNUSED(module), PyObject *args)
{
    assay_context *context = NULL;
    void *ranks = NULL;
    const view *a = NULL;
    if (!PyArg_ParseTuple(args, "O&O&O&", to_context, &context, to_address, &ranks, to_view, &a)) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    return finish_call(thread, context,
                       a->packed ? assay_gf2_rank(context, ranks, gf2(a), a->count)
                                 : assay_gf256_rank(context, ranks, gf256(a), a->count));
}

static PyObject *solve(PyObject *Py_UNUSED(module), PyObject *args)
{
    assay_context *context = NULL;
    const view *x = NULL, *a = NULL, *b = NULL;
    void *statuses = NULL;
    if (!PyArg_ParseTuple(args, "O&O&O&O&O&", to_context, &context, to_view, &x, to_address,
                          &statuses, to_view, &a, to_view, &b)) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    return finish_call(
        thread, context,
        a->packed ? assay_gf2_solve(context, gf2(x), statuses, gf2(a), gf2(b), a->count)
                  : assay_gf256_solve(context, gf256(x), statuses, gf256(a), gf256(b), a->count));
}

static PyObject *inverse(PyObject *Py_UNUSED(module), PyObject *args)
{
    assay_context *context = NULL;
    const view *x = NULL, *a = NULL;
    void *statuses = NULL;
    if (!PyArg_ParseTuple(args, "O&O&O&O&", to_context, &context, to_view, &x, to_address,
                          &statuses, to_view, &a)) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    return finish_call(thread, context,
                       a->packed
                           ? assay_gf2_inverse(context, gf2(x), statuses, gf2(a), a->count)
                           : assay_gf256_inverse(context, gf256(x), statuses, gf256(a), a->count));
}

static PyObject *nullspace(PyObject *Py_UNUSED(module), PyObject *args)
{
    assay_context *context = NULL;
    const view *n = NULL, *a = NULL;
    void *nullities = NULL;
    if (!PyArg_ParseTuple(args, "O&O&O&O&", to_context, &context, to_view, &n, to_address,
                          &nullities, to_view, &a)) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    return finish_call(
        thread, context,
        a->packed ? assay_gf2_nullspace(context, gf2(n), nullities, gf2(a), a->count)
                  : assay_gf256_nullspace(context, gf256(n), nullities, gf256(a), a->count));
}

PyMethodDef field_functions[] = {
    {"multiply", multiply, METH_VARARGS, NULL},   {"transpose", transpose, METH_VARARGS, NULL},
    {"rref", rref, METH_VARARGS, NULL},           {"rank", rank, METH_VARARGS, NULL},
    {"solve", solve, METH_VARARGS, NULL},         {"inverse", inverse, METH_VARARGS, NULL},
    {"nullspace", nullspace, METH_VARARGS, NULL}, {0},
};

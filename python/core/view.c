#include "view.h"

static const char CAPSULE_NAME[] = "assay.view";

/* Joins the leading axes into one, if a single stride runs through them all. */
static bool fold_batch(view *v, const array *a)
{
    bool regular = true;
    v->count = 1;
    for (int i = 2; i < a->axis_count; i++) {
        if (a->axes[i].length != 1) {
            v->stride = v->count == 1 ? a->axes[i].stride : v->stride;
            regular &= a->axes[i].stride == v->count * v->stride;
            v->count *= a->axes[i].length;
        }
    }
    return regular;
}

static bool has_dense_axis(const array *a, int axis)
{
    return a->axes[axis].length <= 1 || a->axes[axis].stride == a->item_bytes;
}

static bool is_aligned(const view *v)
{
    const uintptr_t unit = v->packed ? sizeof(uint64_t) : (uintptr_t)v->item_bytes;
    return ((uintptr_t)v->data | (uintptr_t)v->stride | (uintptr_t)v->row_stride) % unit == 0;
}

static bool describe(view *v, const array *a, layout wanted)
{
    v->transposed = wanted == TRANSPOSABLE && !v->packed && !has_dense_axis(a, 0);
    const int along = v->transposed, down = !v->transposed;
    const bool regular = fold_batch(v, a);
    v->data = a->data;
    v->item_bytes = a->item_bytes;
    v->rows = a->axes[down].length;
    v->cols = a->axes[along].length;

    /* A stride that is never taken may be anything, so it is replaced. */
    const int64_t row_bytes = v->cols * v->item_bytes;
    if (v->count == 0 || v->rows == 0 || v->cols == 0) {
        v->stride = 0;
        v->row_stride = row_bytes;
        return true;
    }
    v->row_stride = v->rows > 1             ? a->axes[down].stride
                    : v->stride > row_bytes ? v->stride
                                            : row_bytes;

    return regular && has_dense_axis(a, along) && is_aligned(v) && v->stride >= 0 &&
           v->row_stride >= row_bytes && (wanted > STACKED || view_is_stacked(v)) &&
           (wanted > DENSE || v->row_stride == row_bytes);
}

static void destroy(PyObject *capsule)
{
    view *v = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
    Py_DECREF(v->owner);
    PyMem_Free(v);
}

static PyObject *wrap(view described)
{
    view *v = PyMem_Malloc(sizeof *v);
    PyObject *capsule = v ? PyCapsule_New(v, CAPSULE_NAME, destroy) : PyErr_NoMemory();
    if (v && capsule) {
        *v = described;
        Py_INCREF(v->owner);
    } else {
        PyMem_Free(v);
    }
    return capsule;
}

static PyObject *make_view(PyObject *Py_UNUSED(module), PyObject *args)
{
    view v = {0};
    array a;
    int wanted = DENSE;
    int64_t bits = -1;
    if (!PyArg_ParseTuple(args, "Oi|L", &v.owner, &wanted, &bits) || !array_read(&a, v.owner)) {
        return NULL;
    }
    v.packed = bits >= 0;
    if (!describe(&v, &a, (layout)wanted)) {
        Py_RETURN_NONE;
    }
    v.cols = v.packed ? bits : v.cols;
    return wrap(v);
}

int to_view(PyObject *object, void *result)
{
    const view *v = PyCapsule_GetPointer(object, CAPSULE_NAME);
    *(const view **)result = v;
    return v != NULL;
}

int to_address(PyObject *object, void *result)
{
    const view *v = NULL;
    if (object != Py_None && !to_view(object, &v)) {
        return false;
    }
    *(void **)result = v ? v->data : NULL;
    return true;
}

PyMethodDef view_functions[] = {{"view", make_view, METH_VARARGS, NULL}, {0}};

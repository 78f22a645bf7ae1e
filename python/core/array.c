#include "array.h"

/* The start of what a capsule named "dltensor" points to, in every version of DLPack. */
typedef struct {
    uint8_t *data;
    int32_t device_type, device_number;
    int32_t axis_count;
    uint8_t type_code, type_bits;
    uint16_t type_lanes;
    const int64_t *shape;
    const int64_t *strides; /* in items; NULL for row-major order with no gaps */
    uint64_t byte_offset;
} dlpack_tensor;

/* The start of what `__array_struct__` points to. The buffer protocol is not in the stable ABI of
 * Python 3.10, and NumPy's DLPack refuses read-only arrays. */
typedef struct {
    int two, axis_count;
    char kind;
    int item_bytes, flags;
    const Py_intptr_t *shape;
    const Py_intptr_t *strides; /* in bytes */
    uint8_t *data;
} numpy_interface;

static bool begin(array *a, uint8_t *data, int64_t item_bytes, int axis_count)
{
    if (axis_count > MAX_AXES) {
        PyErr_Format(PyExc_ValueError, "an array may have at most %d dimensions", MAX_AXES);
        return false;
    }
    a->data = data;
    a->item_bytes = item_bytes;
    a->axis_count = axis_count < 2 ? 2 : axis_count;
    a->axes[0].length = a->axes[1].length = 1;
    a->axes[0].stride = a->axes[1].stride = 0;
    return true;
}

/* The capsule is not marked as used, so it gives the tensor back when it dies. */
static bool read_dlpack(array *a, PyObject *capsule)
{
    const dlpack_tensor *t = PyCapsule_GetPointer(capsule, "dltensor");
    if (!t ||
        !begin(a, t->data ? t->data + t->byte_offset : NULL, t->type_bits / 8, t->axis_count)) {
        return false;
    }
    uint64_t dense_stride = 1;
    for (int i = 0, axis = t->axis_count - 1; axis >= 0; i++, axis--) {
        /* Unsigned, since some producers divide a negative stride by an unsigned item size. */
        const uint64_t stride = t->strides ? (uint64_t)t->strides[axis] : dense_stride;
        a->axes[i].length = t->shape[axis];
        a->axes[i].stride = (int64_t)(stride * (uint64_t)a->item_bytes);
        dense_stride *= (uint64_t)t->shape[axis];
    }
    return true;
}

static bool read_numpy(array *a, PyObject *source)
{
    static PyObject *attribute;
    if (!attribute && !(attribute = PyUnicode_InternFromString("__array_struct__"))) {
        return false;
    }
    PyObject *capsule = PyObject_GetAttr(source, attribute);
    const numpy_interface *n = capsule ? PyCapsule_GetPointer(capsule, NULL) : NULL;
    const bool fine = n && begin(a, n->data, n->item_bytes, n->axis_count);
    for (int i = 0; fine && i < n->axis_count; i++) {
        a->axes[i].length = n->shape[n->axis_count - 1 - i];
        a->axes[i].stride = n->strides[n->axis_count - 1 - i];
    }
    Py_XDECREF(capsule);
    return fine;
}

bool array_read(array *a, PyObject *source)
{
    return PyCapsule_CheckExact(source) ? read_dlpack(a, source) : read_numpy(a, source);
}

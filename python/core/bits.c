/* Between a byte an entry and a bit an entry, in host memory, eight entries at a step. NumPy's
 * packbits would take further passes to pad the rows and to check the entries. */
#include "view.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "entry i is taken for byte i of a word");

static const uint64_t LOW_BITS = 0x0101010101010101;

/* The product has a copy of the low bit of byte i at bit 56 + i, and no two copies collide. */
static uint8_t gather_bits(uint64_t entries)
{
    return (uint8_t)(entries * 0x0102040810204080 >> 56);
}

/* Byte i keeps bit i of its copy, and the sum carries that to the byte's top. */
static uint64_t spread_bits(uint8_t bits)
{
    return ((bits * LOW_BITS & 0x8040201008040201) + 0x7F * LOW_BITS) >> 7 & LOW_BITS;
}

/* Returns the OR of all the entries. */
static uint64_t pack_row(uint8_t *bits, size_t row_bytes, const uint8_t *entries, size_t cols)
{
    uint64_t seen = 0;
    memset(bits + cols / 8, 0, row_bytes - cols / 8);
    for (size_t i = 0; i < cols / 8; i++) {
        uint64_t eight = 0;
        memcpy(&eight, entries + 8 * i, 8);
        bits[i] = gather_bits(eight);
        seen |= eight;
    }
    for (size_t j = cols / 8 * 8; j < cols; j++) {
        bits[j / 8] |= (uint8_t)(entries[j] << j % 8);
        seen |= entries[j];
    }
    return seen;
}

static void unpack_row(uint8_t *entries, const uint8_t *bits, size_t cols)
{
    for (size_t i = 0; i < cols / 8; i++) {
        const uint64_t eight = spread_bits(bits[i]);
        memcpy(entries + 8 * i, &eight, 8);
    }
    for (size_t j = cols / 8 * 8; j < cols; j++) {
        entries[j] = bits[j / 8] >> j % 8 & 1;
    }
}

static uint8_t *row_of(const view *v, int64_t index, int64_t row)
{
    return view_matrix(v, index) + row * v->row_stride;
}

static PyObject *pack(PyObject *Py_UNUSED(module), PyObject *args)
{
    const view *bits = NULL, *entries = NULL;
    if (!PyArg_ParseTuple(args, "O&O&", to_view, &bits, to_view, &entries)) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    uint64_t seen = 0;
    for (int64_t i = 0; entries->cols > 0 && i < entries->count; i++) {
        for (int64_t row = 0; row < entries->rows; row++) {
            seen |= pack_row(row_of(bits, i, row), (size_t)bits->cols, row_of(entries, i, row),
                             (size_t)entries->cols);
        }
    }
    PyEval_RestoreThread(thread);
    return PyBool_FromLong((seen & ~LOW_BITS) == 0);
}

static PyObject *unpack(PyObject *Py_UNUSED(module), PyObject *args)
{
    const view *entries = NULL, *bits = NULL;
    if (!PyArg_ParseTuple(args, "O&O&", to_view, &entries, to_view, &bits)) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    for (int64_t i = 0; entries->cols > 0 && i < entries->count; i++) {
        for (int64_t row = 0; row < entries->rows; row++) {
            unpack_row(row_of(entries, i, row), row_of(bits, i, row), (size_t)entries->cols);
        }
    }
    PyEval_RestoreThread(thread);
    Py_RETURN_NONE;
}

PyMethodDef bits_functions[] = {
    {"pack", pack, METH_VARARGS, NULL},
    {"unpack", unpack, METH_VARARGS, NULL},
    {0},
};

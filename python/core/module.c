#include "view.h"

#include <assay/context.h>

static bool add_functions(PyObject *module)
{
    PyMethodDef *const tables[] = {bits_functions,  context_functions, field_functions,
                                   lyra2_functions, real_functions,    view_functions};
    for (size_t i = 0; i < sizeof tables / sizeof(PyMethodDef *); i++) {
        if (PyModule_AddFunctions(module, tables[i]) < 0) {
            return false;
        }
    }
    return true;
}

static bool add_constants(PyObject *module)
{
    return PyModule_AddStringConstant(module, "VERSION", assay_version()) == 0 &&
           PyModule_AddIntMacro(module, DENSE) == 0 && PyModule_AddIntMacro(module, STACKED) == 0 &&
           PyModule_AddIntMacro(module, STRIDED) == 0 &&
           PyModule_AddIntMacro(module, TRANSPOSABLE) == 0;
}

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "assay._core"};
    PyObject *module = PyModule_Create(&definition);
    if (module && !(add_functions(module) && add_constants(module))) {
        Py_CLEAR(module);
    }
    return module;
}

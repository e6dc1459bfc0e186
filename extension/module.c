/* pymukummer._native: each operation of engine.h as a function from bytes to bytes, or to None if
 * it refuses. Inputs must be `bytes`, which no other thread can change while the GIL is released:
 * a message that changed between the two passes of signing would give the key away. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <string.h>

#include "engine.h"
#include "mukummer.h"

typedef struct {
    int (*run)(uint8_t *out, const engine_input *in);
    size_t output_size; /* If it is ANY_SIZE, the last argument is an integer that gives it. */
    size_t input_sizes[ENGINE_MAX_INPUTS + 1]; /* A zero follows the last one. */
} operation;

static PyObject *call(const operation *op, PyObject *const *arguments, Py_ssize_t count)
{
    engine_input in[ENGINE_MAX_INPUTS + 1];
    Py_ssize_t inputs = 0;
    while (op->input_sizes[inputs])
        inputs++;
    Py_ssize_t wanted = inputs + (op->output_size == ANY_SIZE);
    if (count != wanted)
        return PyErr_Format(PyExc_TypeError, "expected %zd arguments, not %zd", wanted, count);

    for (Py_ssize_t i = 0; i < inputs; i++) {
        char *bytes;
        Py_ssize_t size;
        size_t required = op->input_sizes[i];
        if (PyBytes_AsStringAndSize(arguments[i], &bytes, &size))
            return NULL;
        if (required != ANY_SIZE && required != (size_t)size)
            return PyErr_Format(PyExc_ValueError, "expected %zu bytes, not %zd", required, size);
        in[i] = (engine_input){(const uint8_t *)bytes, (size_t)size};
    }

    Py_ssize_t output_size = (Py_ssize_t)op->output_size;
    if (op->output_size == ANY_SIZE) {
        output_size = PyNumber_AsSsize_t(arguments[inputs], PyExc_OverflowError);
        if (output_size < 0)
            return PyErr_Occurred() ? NULL : PyErr_Format(PyExc_ValueError, "a size is negative");
        in[inputs] = (engine_input){NULL, (size_t)output_size};
    }

    PyObject *output = PyBytes_FromStringAndSize(NULL, output_size);
    if (!output)
        return NULL;
    uint8_t *out = (uint8_t *)PyBytes_AsString(output);
    int status;
    Py_BEGIN_ALLOW_THREADS
    status = op->run(out, in);
    Py_END_ALLOW_THREADS
    if (status == MK_OK)
        return output;
    Py_DECREF(output);
    Py_RETURN_NONE;
}

#define DEFINE(name, output_size, ...)                                                        \
    static PyObject *py_##name(PyObject *Py_UNUSED(module), PyObject *const *arguments,       \
                               Py_ssize_t count)                                              \
    {                                                                                         \
        static const operation op = {engine_##name, output_size, {__VA_ARGS__}};              \
        return call(&op, arguments, count);                                                   \
    }
ENGINE_OPERATIONS(DEFINE)

#ifndef __SIZEOF_INT128__
/* The portable back end has only one code path. */
typedef enum { MK_SCALAR } mk_path;
static mk_path mk_chosen_path;
#endif

static const char *const path_names[] = {"scalar", "avx2", "ifma"};
static mk_path best_path;

static PyObject *paths(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing))
{
    PyObject *all = Py_BuildValue("sss", path_names[0], path_names[1], path_names[2]);
    PyObject *usable = all ? PyTuple_GetSlice(all, 0, best_path + 1) : NULL;
    Py_XDECREF(all);
    return usable;
}

static PyObject *use_path(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *name;
    if (!PyArg_ParseTuple(arguments, "s", &name))
        return NULL;
    for (mk_path path = MK_SCALAR; path <= best_path; path++) {
        if (!strcmp(name, path_names[path])) {
            mk_chosen_path = path;
            Py_RETURN_NONE;
        }
    }
    return PyErr_Format(PyExc_ValueError, "this CPU has no path named %s", name);
}

#define METHOD(name, ...) {#name, (PyCFunction)(void (*)(void))py_##name, METH_FASTCALL, NULL},
static PyMethodDef methods[] = {
    ENGINE_OPERATIONS(METHOD)
    {"paths", paths, METH_NOARGS, NULL},
    {"use_path", use_path, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "pymukummer._native", .m_size = -1, .m_methods = methods,
};

PyMODINIT_FUNC PyInit__native(void)
{
    best_path = mk_chosen_path;
    return PyModule_Create(&definition);
}

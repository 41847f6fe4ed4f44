/* What the module's functions share: contexts and results in capsules, sources, and errors. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "shotseg.h"

enum { MOST_PARTS = 1024 };

/* What `source` points to belongs to the Python tuple that it was read from. */
typedef struct {
    shotseg_source source;
    const shotseg_source *given; /* NULL for None */
    const char *parts[MOST_PARTS + 1];
    PyObject *read, *seek;
} PythonSource;

/* A function of the module. _native.pyi gives its arguments. */
#define FUNCTION(name) PyObject *native_##name(PyObject *module __attribute__((unused)), PyObject *arguments)

/* Converters for "O&". A source is None or (name, parts, bytes, read, seek). */
int to_context(PyObject *capsule, void *context);
int to_result(PyObject *capsule, void *result);
int to_source(PyObject *tuple, void *source);

/* Returns NULL. An exception that a callback raised stands, and otherwise the error is raised. */
PyObject *raise_error(const shotseg_error *error);

/* None if the call was done and no callback raised an exception; otherwise as raise_error. */
PyObject *none_or_error(bool done, const shotseg_error *error);

/* Takes the result, and raises the error if there is none. */
PyObject *from_result(shotseg_result *result, const shotseg_error *error);

/* Takes the item, which may be NULL after an exception. */
bool append_new(PyObject *list, PyObject *item);

/* The value of a call that is made with the GIL released. */
#define WITHOUT_GIL(call)                            \
    ({                                               \
        PyThreadState *thread = PyEval_SaveThread(); \
        const __auto_type value = (call);            \
        PyEval_RestoreThread(thread);                \
        value;                                       \
    })

/* call.c */
FUNCTION(open_context);
FUNCTION(videos_at_once);

/* frames.c */
FUNCTION(tensor);
FUNCTION(stream_open);
FUNCTION(stream_push);
FUNCTION(stream_finish);

#include "bindings/python/call.h"

static const char CONTEXT[] = "shotseg.context", RESULT[] = "shotseg.result";

static const char *error_class(shotseg_status status) {
    if (status == SHOTSEG_ERROR_NOT_VIDEO)
        return "NotVideoError";
    return status == SHOTSEG_ERROR_ARGUMENT ? "OptionError" : "Error";
}

PyObject *raise_error(const shotseg_error *error) {
    if (PyErr_Occurred())
        return NULL;
    PyObject *module = PyImport_ImportModule("shotseg._types");
    PyObject *type = module ? PyObject_GetAttrString(module, error_class(error->status)) : NULL;
    PyObject *message = type ? PyUnicode_DecodeFSDefault(error->message) : NULL;
    if (message)
        PyErr_SetObject(type, message);
    Py_XDECREF(message);
    Py_XDECREF(type);
    Py_XDECREF(module);
    return NULL;
}

PyObject *none_or_error(bool done, const shotseg_error *error) {
    return done && !PyErr_Occurred() ? Py_NewRef(Py_None) : raise_error(error);
}

bool append_new(PyObject *list, PyObject *item) {
    if (!item)
        return false;
    const int status = PyList_Append(list, item);
    Py_DECREF(item);
    return status == 0;
}

/* `callbacks` is the tuple (on_progress, on_log, on_transition or None). An exception, from them or from a signal
 * handler, stays set and cancels the work. */
static bool pass_progress(void *callbacks, const shotseg_progress *progress) {
    const PyGILState_STATE state = PyGILState_Ensure();
    if (!PyErr_Occurred() && PyErr_CheckSignals() == 0)
        Py_XDECREF(PyObject_CallFunction(PyTuple_GetItem(callbacks, 0), "LL", (long long)progress->frames,
                                         (long long)progress->expected_frames));
    const bool going = !PyErr_Occurred();
    PyGILState_Release(state);
    return going;
}

static void pass_remark(void *callbacks, const char *message) {
    const PyGILState_STATE state = PyGILState_Ensure();
    if (!PyErr_Occurred())
        Py_XDECREF(PyObject_CallFunction(PyTuple_GetItem(callbacks, 1), "N", PyUnicode_DecodeFSDefault(message)));
    PyGILState_Release(state);
}

static void pass_transition(void *callbacks, const shotseg_transition *found) {
    const PyGILState_STATE state = PyGILState_Ensure();
    const shotseg_position start = found->start, end = found->end;
    if (!PyErr_Occurred())
        Py_XDECREF(PyObject_CallFunction(PyTuple_GetItem(callbacks, 2), "((LLddLLsd))", (long long)start.frame,
                                         (long long)end.frame, start.time, end.time, (long long)start.pts,
                                         (long long)end.pts, shotseg_transition_name(found->type),
                                         round(found->confidence * 1e3) / 1e3));
    PyGILState_Release(state);
}

static void close_context(PyObject *capsule) {
    shotseg_close(PyCapsule_GetPointer(capsule, CONTEXT));
    Py_XDECREF((PyObject *)PyCapsule_GetContext(capsule));
}

static bool set_options(shotseg_context *context, PyObject *pairs, shotseg_error *error) {
    for (Py_ssize_t i = 0; i < PyList_Size(pairs); i++) {
        const char *name, *value;
        if (!PyArg_ParseTuple(PyList_GetItem(pairs, i), "sy", &name, &value))
            return false;
        if (!shotseg_set(context, name, value, error))
            return false;
    }
    return WITHOUT_GIL(shotseg_prepare(context, error));
}

FUNCTION(open_context) {
    PyObject *pairs, *callbacks;
    if (!PyArg_ParseTuple(arguments, "O!O!", &PyList_Type, &pairs, &PyTuple_Type, &callbacks))
        return NULL;
    shotseg_options options = SHOTSEG_OPTIONS_INIT;
    options.user = callbacks;
    options.on_progress = pass_progress;
    options.on_log = pass_remark;
    if (PyTuple_GetItem(callbacks, 2) != Py_None)
        options.on_transition = pass_transition;
    shotseg_error error = {0};
    shotseg_context *context = WITHOUT_GIL(shotseg_open(&options, &error));
    if (!context)
        return raise_error(&error);
    PyObject *capsule = NULL;
    if (set_options(context, pairs, &error))
        capsule = PyCapsule_New(context, CONTEXT, close_context);
    if (!capsule) {
        shotseg_close(context);
        return raise_error(&error);
    }
    PyCapsule_SetContext(capsule, Py_NewRef(callbacks));
    return capsule;
}

int to_context(PyObject *capsule, void *context) {
    *(shotseg_context **)context = PyCapsule_GetPointer(capsule, CONTEXT);
    return *(shotseg_context **)context != NULL;
}

int to_result(PyObject *capsule, void *result) {
    *(shotseg_result **)result = PyCapsule_GetPointer(capsule, RESULT);
    return *(shotseg_result **)result != NULL;
}

static void free_result(PyObject *capsule) {
    shotseg_result_free(PyCapsule_GetPointer(capsule, RESULT));
}

PyObject *from_result(shotseg_result *result, const shotseg_error *error) {
    PyObject *capsule = result && !PyErr_Occurred() ? PyCapsule_New(result, RESULT, free_result) : NULL;
    if (capsule)
        return capsule;
    shotseg_result_free(result);
    return raise_error(error);
}

/* These two run on the library's threads. The Python side keeps any exception, and answers None. */
static int64_t read_source(void *source, void *to, size_t count) {
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *bytes =
        PyErr_Occurred() ? NULL : PyObject_CallFunction(((PythonSource *)source)->read, "n", (Py_ssize_t)count);
    const Py_ssize_t length =
        bytes && PyBytes_Check(bytes) && (size_t)PyBytes_Size(bytes) <= count ? PyBytes_Size(bytes) : -1;
    if (length > 0)
        memcpy(to, PyBytes_AsString(bytes), length);
    Py_XDECREF(bytes);
    PyGILState_Release(state);
    return length;
}

static int64_t seek_source(void *source, int64_t offset, int whence) {
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *place = PyErr_Occurred()
                          ? NULL
                          : PyObject_CallFunction(((PythonSource *)source)->seek, "Li", (long long)offset, whence);
    const int64_t position = place && PyLong_Check(place) ? PyLong_AsLongLong(place) : -1;
    Py_XDECREF(place);
    PyGILState_Release(state);
    return position;
}

int to_source(PyObject *tuple, void *target) {
    PythonSource *source = target;
    *source = (PythonSource){SHOTSEG_SOURCE_INIT};
    if (tuple == Py_None)
        return 1;
    PyObject *name, *parts, *bytes;
    if (!PyArg_ParseTuple(tuple, "OO!OOO", &name, &PyTuple_Type, &parts, &bytes, &source->read, &source->seek))
        return 0;
    if (name != Py_None && !PyArg_Parse(name, "y", &source->source.path))
        return 0;
    if (PyTuple_Size(parts) > MOST_PARTS) {
        PyErr_Format(PyExc_ValueError, "at most %d files can be joined", MOST_PARTS);
        return 0;
    }
    for (Py_ssize_t i = 0; i < PyTuple_Size(parts); i++)
        if (!PyArg_Parse(PyTuple_GetItem(parts, i), "y", &source->parts[i]))
            return 0;
    source->source.parts = source->parts[0] ? source->parts : NULL;
    if (PyBytes_Check(bytes)) {
        source->source.bytes = PyBytes_AsString(bytes);
        source->source.length = PyBytes_Size(bytes);
    }
    source->source.user = source;
    source->source.read = source->read == Py_None ? NULL : read_source;
    source->source.seek = source->seek == Py_None ? NULL : seek_source;
    source->given = &source->source;
    return 1;
}

FUNCTION(videos_at_once) {
    shotseg_context *context;
    if (!to_context(arguments, &context))
        return NULL;
    return PyLong_FromLong(WITHOUT_GIL(shotseg_videos_at_once(context)));
}

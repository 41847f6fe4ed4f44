/* shotseg._native: a context in a capsule, and detection with the GIL released. */
#include "bindings/python/convert.h"

#include <libavutil/log.h>

static const char CAPSULE[] = "shotseg.context";

typedef struct {
    shotseg_context *context;
    PyObject *on_progress, *on_log; /* borrowed for the length of a call */
    PyThreadState *thread;          /* saved while the GIL is released */
} Handle;

/* An exception, from a signal handler or from a callback, stays set and cancels the detection. */
static bool pass_progress(void *user, const shotseg_progress *progress) {
    Handle *handle = user;
    PyEval_RestoreThread(handle->thread);
    if (!PyErr_Occurred() && PyErr_CheckSignals() == 0 && handle->on_progress != Py_None)
        Py_XDECREF(PyObject_CallFunction(handle->on_progress, "LL", (long long)progress->frames,
                                         (long long)progress->expected_frames));
    const bool going = !PyErr_Occurred();
    handle->thread = PyEval_SaveThread();
    return going;
}

static void pass_remark(void *user, const char *message) {
    Handle *handle = user;
    if (!handle->on_log)
        return;
    PyEval_RestoreThread(handle->thread);
    if (!PyErr_Occurred())
        Py_XDECREF(PyObject_CallFunction(handle->on_log, "N", text_to_python(message)));
    handle->thread = PyEval_SaveThread();
}

static PyObject *raise_error(const shotseg_error *error) {
    const char *name = error->status == SHOTSEG_ERROR_NOT_VIDEO  ? "NotVideoError"
                       : error->status == SHOTSEG_ERROR_ARGUMENT ? "OptionError"
                                                                 : "Error";
    PyObject *module = PyImport_ImportModule("shotseg._types");
    PyObject *type = module ? PyObject_GetAttrString(module, name) : NULL;
    PyObject *message = type ? text_to_python(error->message) : NULL;
    if (message)
        PyErr_SetObject(type, message);
    Py_XDECREF(message);
    Py_XDECREF(type);
    Py_XDECREF(module);
    return NULL;
}

static void close_handle(PyObject *capsule) {
    Handle *handle = PyCapsule_GetPointer(capsule, CAPSULE);
    shotseg_close(handle->context);
    PyMem_Free(handle);
}

static PyObject *open_context(PyObject *module, PyObject *arguments) {
    (void)module;
    shotseg_options options = SHOTSEG_OPTIONS_INIT;
    shotseg_rectangle *crop = &options.crop;
    int fast, sequence;
    if (!PyArg_ParseTuple(arguments, "iydLd(iiii)LLddpip(ii)iiii", &options.profile, &options.model,
                          &options.sensitivity, &options.min_shot_frames, &options.min_shot_seconds, &crop->width,
                          &crop->height, &crop->x, &crop->y, &options.start_frame, &options.end_frame,
                          &options.start_time, &options.end_time, &fast, &options.stream, &sequence,
                          &options.frame_rate.num, &options.frame_rate.den, &options.backend, &options.decoder,
                          &options.threads, &options.device))
        return NULL;
    Handle *handle = PyMem_Calloc(1, sizeof *handle);
    PyObject *capsule = handle ? PyCapsule_New(handle, CAPSULE, close_handle) : NULL;
    if (!capsule) {
        PyMem_Free(handle);
        return PyErr_NoMemory();
    }
    options.model = *options.model ? options.model : NULL;
    options.fast = fast;
    options.sequence = sequence;
    options.user = handle;
    options.on_progress = pass_progress;
    options.on_log = pass_remark;
    shotseg_error error;
    handle->thread = PyEval_SaveThread();
    handle->context = shotseg_open(&options, &error);
    PyEval_RestoreThread(handle->thread);
    if (handle->context)
        return capsule;
    Py_DECREF(capsule);
    return raise_error(&error);
}

static PyObject *detect(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule, *on_progress, *on_log;
    const char *path;
    Handle *handle;
    if (!PyArg_ParseTuple(arguments, "OyOO", &capsule, &path, &on_progress, &on_log) ||
        !(handle = PyCapsule_GetPointer(capsule, CAPSULE)))
        return NULL;
    handle->on_progress = on_progress;
    handle->on_log = on_log;
    shotseg_error error;
    handle->thread = PyEval_SaveThread();
    shotseg_result *result = shotseg_detect(handle->context, path, &error);
    PyEval_RestoreThread(handle->thread);
    handle->on_progress = handle->on_log = NULL;
    PyObject *converted = PyErr_Occurred() ? NULL : result ? result_to_python(result) : raise_error(&error);
    shotseg_result_free(result);
    return converted;
}

static PyObject *version(PyObject *module, PyObject *nothing) {
    (void)module, (void)nothing;
    return PyUnicode_FromString(shotseg_version());
}

static PyMethodDef functions[] = {{"open_context", open_context, METH_VARARGS},
                                  {"detect", detect, METH_VARARGS},
                                  {"version", version, METH_NOARGS},
                                  {0}};
static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "shotseg._native", .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void);
PyMODINIT_FUNC PyInit__native(void) {
    av_log_set_level(AV_LOG_QUIET); /* what matters of it comes back as errors and warnings */
    return PyModuleDef_Init(&definition);
}

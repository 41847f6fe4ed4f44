/* shotseg._native: the library's calls, with the GIL released. _native.pyi gives their arguments. */
#include "bindings/python/call.h"

#define FUNCTION(name) static PyObject *name(PyObject *module __attribute__((unused)), PyObject *arguments)

static PyObject *outcome(bool done, const shotseg_error *error) {
    return done && !PyErr_Occurred() ? Py_NewRef(Py_None) : raise_error(error);
}

static bool append(PyObject *list, PyObject *item) {
    const bool appended = item && PyList_Append(list, item) == 0;
    Py_XDECREF(item);
    return appended;
}

static PyObject *list_outcome(PyObject *list, bool done, const shotseg_error *error) {
    if (done && !PyErr_Occurred())
        return list;
    Py_DECREF(list);
    return raise_error(error);
}

FUNCTION(version) {
    (void)arguments;
    return PyUnicode_FromString(shotseg_version());
}

FUNCTION(options) {
    (void)arguments;
    PyObject *list = PyList_New(0);
    const shotseg_option *option;
    for (size_t i = 0; list && (option = shotseg_option_at(i)); i++)
        if (!append(list, Py_BuildValue("sz", option->name, option->value)))
            Py_CLEAR(list);
    return list;
}

FUNCTION(run) {
    shotseg_context *context;
    PythonSource source;
    shotseg_error error;
    return PyArg_ParseTuple(arguments, "O&O&", to_context, &context, to_source, &source)
               ? from_result(WITHOUT_GIL(shotseg_run(context, source.given, &error)), &error)
               : NULL;
}

static bool push(shotseg_stream *stream, PyObject *item, shotseg_error *error) {
    shotseg_frame frame = SHOTSEG_FRAME_INIT;
    int format, on_device;
    unsigned long long planes[3];
    Py_ssize_t stride;
    PyObject *owner;
    if (!PyArg_ParseTuple(item, "iii(KKK)npO", &format, &frame.width, &frame.height, &planes[0], &planes[1], &planes[2],
                          &stride, &on_device, &owner))
        return false;
    frame.format = format;
    frame.full_range = true;
    frame.on_device = on_device;
    for (int i = 0; i < 3; i++) {
        frame.planes[i] = (const void *)(uintptr_t)planes[i]; /* NOLINT(performance-no-int-to-ptr) */
        frame.strides[i] = stride;
    }
    return WITHOUT_GIL(shotseg_stream_push(stream, &frame, error));
}

FUNCTION(run_frames) {
    shotseg_context *context;
    shotseg_ratio rate;
    PyObject *frames;
    if (!PyArg_ParseTuple(arguments, "O&(ii)O", to_context, &context, &rate.num, &rate.den, &frames))
        return NULL;
    shotseg_error error = {0};
    shotseg_stream *stream =
        WITHOUT_GIL(shotseg_stream_open(context, rate, (shotseg_ratio){rate.den, rate.num}, &error));
    bool going = stream;
    for (PyObject *item; going && (item = PyIter_Next(frames)); Py_DECREF(item))
        going = push(stream, item, &error);
    shotseg_result *result = going && !PyErr_Occurred() ? WITHOUT_GIL(shotseg_stream_finish(stream, &error)) : NULL;
    shotseg_stream_close(stream);
    return from_result(result, &error);
}

/* DLPack's DLTensor, with which a DLManagedTensor begins. */
typedef struct {
    void *data;
    int32_t device_type, device, dimensions;
    uint8_t kind, bits;
    uint16_t lanes;
    int64_t *shape, *strides;
    uint64_t offset;
} Tensor;

FUNCTION(tensor) {
    const Tensor *found = PyCapsule_GetPointer(arguments, "dltensor");
    PyObject *axes = found ? PyList_New(0) : NULL;
    int64_t packed = 1;
    for (int i = axes ? found->dimensions : 0; axes && i-- > 0; packed *= found->shape[i])
        if (!append(axes, Py_BuildValue("LL", (long long)found->shape[i],
                                        (long long)(found->strides ? found->strides[i] : packed))))
            Py_CLEAR(axes);
    return axes && PyList_Reverse(axes) == 0
               ? Py_BuildValue("KNN", (unsigned long long)(uintptr_t)found->data + found->offset, axes,
                               PyBool_FromLong(found->kind == 1 && found->bits == 8 && found->lanes == 1))
               : NULL;
}

FUNCTION(load) {
    PythonSource source;
    shotseg_error error;
    return to_source(arguments, &source) ? from_result(WITHOUT_GIL(shotseg_load(source.given, &error)), &error) : NULL;
}

FUNCTION(text) {
    shotseg_result *result;
    int scores;
    if (!PyArg_ParseTuple(arguments, "O&p", to_result, &result, &scores))
        return NULL;
    const char *json = (scores ? shotseg_result_scores : shotseg_result_json)(result);
    return json ? PyUnicode_FromString(json) : PyErr_NoMemory();
}

FUNCTION(measure) {
    shotseg_context *context;
    PythonSource source;
    shotseg_result *result;
    shotseg_error error;
    return PyArg_ParseTuple(arguments, "O&O&O&", to_context, &context, to_source, &source, to_result, &result)
               ? outcome(WITHOUT_GIL(shotseg_measure(context, source.given, result, &error)), &error)
               : NULL;
}

FUNCTION(save) {
    shotseg_context *context;
    shotseg_result *result;
    const char *format, *path;
    shotseg_error error;
    return PyArg_ParseTuple(arguments, "O&O&zy", to_context, &context, to_result, &result, &format, &path)
               ? outcome(WITHOUT_GIL(shotseg_write(context, result, format, path, &error)), &error)
               : NULL;
}

static bool add_clip(void *list, const shotseg_clip *clip) {
    return append(list, Py_BuildValue("LLddLLniddddd", (long long)clip->start.frame, (long long)clip->end.frame,
                                      clip->start.time, clip->end.time, (long long)clip->start.pts,
                                      (long long)clip->end.pts, (Py_ssize_t)clip->shot, clip->part, clip->motion,
                                      clip->brightness, clip->sharpness, clip->start_confidence, clip->end_confidence));
}

FUNCTION(clips) {
    shotseg_context *context;
    shotseg_result *result;
    shotseg_error error;
    PyObject *list =
        PyArg_ParseTuple(arguments, "O&O&", to_context, &context, to_result, &result) ? PyList_New(0) : NULL;
    return list ? list_outcome(list, shotseg_clips(context, result, add_clip, list, &error), &error) : NULL;
}

/* Not Py_BuildValue's "y#": compiled with the headers of Python 3.13, that fails on earlier versions. */
static PyObject *file_of(const shotseg_still *still) {
    if (!still->file)
        return Py_NewRef(Py_None);
    return PyBytes_FromStringAndSize((const char *)still->file, (Py_ssize_t)still->file_size);
}

static bool add_still(void *list, const shotseg_still *still) {
    const PyGILState_STATE state = PyGILState_Ensure();
    const bool added =
        !PyErr_Occurred() &&
        append(list, Py_BuildValue("LdniiNN", (long long)still->position.frame, still->position.time,
                                   (Py_ssize_t)still->shot, still->width, still->height,
                                   PyByteArray_FromStringAndSize((const char *)still->pixels,
                                                                 3 * (Py_ssize_t)still->width * still->height),
                                   file_of(still)));
    PyGILState_Release(state);
    return added;
}

FUNCTION(stills) {
    shotseg_context *context;
    PythonSource source;
    shotseg_result *result;
    shotseg_error error;
    PyObject *list = PyArg_ParseTuple(arguments, "O&O&O&", to_context, &context, to_source, &source, to_result, &result)
                         ? PyList_New(0)
                         : NULL;
    return list ? list_outcome(
                      list, WITHOUT_GIL(shotseg_stills(context, source.given, result, add_still, list, &error)), &error)
                : NULL;
}

FUNCTION(storyboard) {
    shotseg_context *context;
    PythonSource source;
    shotseg_result *result;
    const char *folder;
    shotseg_error error;
    return PyArg_ParseTuple(arguments, "O&O&O&y", to_context, &context, to_source, &source, to_result, &result, &folder)
               ? outcome(WITHOUT_GIL(shotseg_storyboard(context, source.given, result, folder, &error)), &error)
               : NULL;
}

FUNCTION(split) {
    shotseg_context *context;
    PythonSource source;
    shotseg_result *result;
    const char *folder;
    shotseg_error error;
    if (!PyArg_ParseTuple(arguments, "O&O&O&y", to_context, &context, to_source, &source, to_result, &result, &folder))
        return NULL;
    char *manifest = WITHOUT_GIL(shotseg_split(context, source.given, result, folder, &error));
    PyObject *json = manifest && !PyErr_Occurred() ? PyUnicode_FromString(manifest) : raise_error(&error);
    free(manifest);
    return json;
}

#define ENTRY(name, kind) \
    { #name, name, kind }
static PyMethodDef functions[] = {ENTRY(version, METH_NOARGS),
                                  ENTRY(options, METH_NOARGS),
                                  ENTRY(open_context, METH_VARARGS),
                                  ENTRY(run, METH_VARARGS),
                                  ENTRY(run_frames, METH_VARARGS),
                                  ENTRY(tensor, METH_O),
                                  ENTRY(load, METH_O),
                                  ENTRY(text, METH_VARARGS),
                                  ENTRY(measure, METH_VARARGS),
                                  ENTRY(save, METH_VARARGS),
                                  ENTRY(clips, METH_VARARGS),
                                  ENTRY(stills, METH_VARARGS),
                                  ENTRY(storyboard, METH_VARARGS),
                                  ENTRY(split, METH_VARARGS),
                                  {0}};
static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "shotseg._native", .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void);
PyMODINIT_FUNC PyInit__native(void) {
    shotseg_quiet();
    return PyModuleDef_Init(&definition);
}

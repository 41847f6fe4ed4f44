/* shotseg._native: the library's calls, with the GIL released. */
#include "bindings/python/call.h"

static PyObject *list_or_error(PyObject *list, bool done, const shotseg_error *error) {
    if (done && !PyErr_Occurred())
        return list;
    Py_DECREF(list);
    return raise_error(error);
}

static FUNCTION(version) {
    (void)arguments;
    return PyUnicode_FromString(shotseg_version());
}

static FUNCTION(options) {
    (void)arguments;
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && shotseg_option_at(i); i++) {
        const shotseg_option *option = shotseg_option_at(i);
        if (!append_new(list,
                        Py_BuildValue("szsiI", option->name, option->value, option->help, option->type, option->calls)))
            Py_CLEAR(list);
    }
    return list;
}

static FUNCTION(plan) {
    shotseg_context *context;
    PythonSource source;
    shotseg_output output;
    if (!PyArg_ParseTuple(arguments, "O&O&sy", to_context, &context, to_source, &source, &output.format, &output.path))
        return NULL;
    shotseg_error error;
    const bool planned = WITHOUT_GIL(shotseg_plan(context, source.given, NULL, &output, 1, &error));
    return none_or_error(planned, &error);
}

static FUNCTION(run) {
    shotseg_context *context;
    PythonSource source;
    if (!PyArg_ParseTuple(arguments, "O&O&", to_context, &context, to_source, &source))
        return NULL;
    shotseg_error error;
    shotseg_result *result = WITHOUT_GIL(shotseg_run(context, source.given, &error));
    return from_result(result, &error);
}

static FUNCTION(load) {
    PythonSource source;
    if (!to_source(arguments, &source))
        return NULL;
    shotseg_error error;
    shotseg_result *result = WITHOUT_GIL(shotseg_load(source.given, &error));
    return from_result(result, &error);
}

static FUNCTION(text) {
    shotseg_result *result;
    int scores;
    if (!PyArg_ParseTuple(arguments, "O&p", to_result, &result, &scores))
        return NULL;
    const char *json = scores ? shotseg_result_scores(result) : shotseg_result_json(result);
    return json ? PyUnicode_FromString(json) : PyErr_NoMemory();
}

static FUNCTION(measure) {
    shotseg_context *context;
    PythonSource source;
    shotseg_result *result;
    if (!PyArg_ParseTuple(arguments, "O&O&O&", to_context, &context, to_source, &source, to_result, &result))
        return NULL;
    shotseg_error error;
    const bool measured = WITHOUT_GIL(shotseg_measure(context, source.given, result, &error));
    return none_or_error(measured, &error);
}

/* A row of doubles for each frame, in the order of _SCORES in _result.py. */
static FUNCTION(scores) {
    shotseg_result *result;
    long long first, end;
    if (!PyArg_ParseTuple(arguments, "O&LL", to_result, &result, &first, &end))
        return NULL;
    enum { COLUMNS = 8 };
    PyObject *table = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)((end - first) * COLUMNS * sizeof(double)));
    for (long long frame = first; table && frame < end; frame++) {
        shotseg_frame_stats stats;
        if (!shotseg_result_frame(result, frame, &stats, sizeof stats)) {
            Py_DECREF(table);
            return PyErr_Format(PyExc_ValueError, "frame %lld has no scores", frame);
        }
        const double row[COLUMNS] = {stats.position.time, stats.cbm,       stats.lbm,       stats.brightness,
                                     stats.contrast,      stats.sharpness, stats.cut_score, stats.gradual_score};
        memcpy(PyByteArray_AsString(table) + (frame - first) * sizeof row, row, sizeof row);
    }
    return table;
}

static FUNCTION(save) {
    shotseg_context *context;
    shotseg_result *result;
    const char *format, *path;
    if (!PyArg_ParseTuple(arguments, "O&O&zy", to_context, &context, to_result, &result, &format, &path))
        return NULL;
    shotseg_error error;
    const bool written = WITHOUT_GIL(shotseg_write(context, result, format, path, &error));
    return none_or_error(written, &error);
}

static PyObject *box_or_none(const shotseg_box *box) {
    if (!box)
        return Py_NewRef(Py_None);
    return Py_BuildValue("{sdsdsdsd}", "x", box->x, "y", box->y, "width", box->width, "height", box->height);
}

#define FIELD(name) #name, clip->name
#define POSITION(name, at) \
    name "_frame", (long long)(at).frame, name "_time", (at).time, name "_pts", (long long)(at).pts

/* As a dictionary of the fields of a Clip. */
static bool add_clip(void *list, const shotseg_clip *clip) {
    return append_new(list, Py_BuildValue("{sLsdsL sLsdsL sn si si sdsdsd sdsd sdsdsdsd ss sN}",
                                          POSITION("start", clip->start), POSITION("end", clip->end), "shot",
                                          (Py_ssize_t)clip->shot, FIELD(part), FIELD(parts), FIELD(motion),
                                          FIELD(brightness), FIELD(sharpness), FIELD(start_confidence),
                                          FIELD(end_confidence), FIELD(risk), FIELD(blur), FIELD(movement),
                                          FIELD(overlay), FIELD(phash), "content", box_or_none(clip->content)));
}

static FUNCTION(clips) {
    shotseg_context *context;
    shotseg_result *result;
    if (!PyArg_ParseTuple(arguments, "O&O&", to_context, &context, to_result, &result))
        return NULL;
    PyObject *list = PyList_New(0);
    if (!list)
        return NULL;
    shotseg_error error;
    const bool listed = shotseg_clips(context, result, add_clip, list, &error);
    return list_or_error(list, listed, &error);
}

/* Not Py_BuildValue's "y#": compiled with the headers of Python 3.13, that fails on earlier versions. */
static PyObject *file_of(const shotseg_still *still) {
    if (!still->file)
        return Py_NewRef(Py_None);
    return PyBytes_FromStringAndSize((const char *)still->file, (Py_ssize_t)still->file_size);
}

static PyObject *still_tuple(const shotseg_still *still) {
    PyObject *pixels =
        PyByteArray_FromStringAndSize((const char *)still->pixels, 3 * (Py_ssize_t)still->width * still->height);
    if (!pixels)
        return NULL;
    return Py_BuildValue("LdniiNN", (long long)still->position.frame, still->position.time, (Py_ssize_t)still->shot,
                         still->width, still->height, pixels, file_of(still));
}

static bool add_still(void *list, const shotseg_still *still) {
    const PyGILState_STATE state = PyGILState_Ensure();
    if (!PyErr_Occurred())
        append_new(list, still_tuple(still));
    const bool added = !PyErr_Occurred();
    PyGILState_Release(state);
    return added;
}

static FUNCTION(stills) {
    shotseg_context *context;
    PythonSource source;
    shotseg_result *result;
    if (!PyArg_ParseTuple(arguments, "O&O&O&", to_context, &context, to_source, &source, to_result, &result))
        return NULL;
    PyObject *list = PyList_New(0);
    if (!list)
        return NULL;
    shotseg_error error;
    const bool made = WITHOUT_GIL(shotseg_stills(context, source.given, result, add_still, list, &error));
    return list_or_error(list, made, &error);
}

/* Frames of one size, one after the other in a bytearray. */
typedef struct {
    size_t count, added;
    int width, height;
    PyObject *pixels;
} FrameStack;

static bool stack_frame(void *user, const shotseg_still *frame) {
    FrameStack *stack = user;
    const size_t bytes = 3 * (size_t)frame->width * frame->height;
    const PyGILState_STATE state = PyGILState_Ensure();
    if (!stack->pixels && !PyErr_Occurred())
        stack->pixels = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)(stack->count * bytes));
    char *pixels = PyErr_Occurred() ? NULL : PyByteArray_AsString(stack->pixels);
    PyGILState_Release(state);
    if (!pixels)
        return false;
    stack->width = frame->width;
    stack->height = frame->height;
    memcpy(pixels + stack->added++ * bytes, frame->pixels, bytes);
    return true;
}

/* `numbers` is a bytearray of int64_t, and holds at least one. */
static FUNCTION(frames) {
    shotseg_context *context;
    PythonSource source;
    shotseg_result *result;
    PyObject *numbers;
    if (!PyArg_ParseTuple(arguments, "O&O&O&Y", to_context, &context, to_source, &source, to_result, &result, &numbers))
        return NULL;
    const int64_t *frames = (const int64_t *)PyByteArray_AsString(numbers);
    FrameStack stack = {(size_t)PyByteArray_Size(numbers) / sizeof *frames};
    shotseg_error error;
    const bool made =
        WITHOUT_GIL(shotseg_frames(context, source.given, result, frames, stack.count, stack_frame, &stack, &error));
    if (made && !PyErr_Occurred())
        return Py_BuildValue("iiN", stack.width, stack.height, stack.pixels);
    Py_XDECREF(stack.pixels);
    return raise_error(&error);
}

static FUNCTION(storyboard) {
    shotseg_context *context;
    PythonSource source;
    shotseg_result *result;
    const char *folder;
    if (!PyArg_ParseTuple(arguments, "O&O&O&y", to_context, &context, to_source, &source, to_result, &result, &folder))
        return NULL;
    shotseg_error error;
    const bool made = WITHOUT_GIL(shotseg_storyboard(context, source.given, result, folder, &error));
    return none_or_error(made, &error);
}

static FUNCTION(split) {
    shotseg_context *context;
    PythonSource source;
    shotseg_result *result;
    const char *folder;
    if (!PyArg_ParseTuple(arguments, "O&O&O&y", to_context, &context, to_source, &source, to_result, &result, &folder))
        return NULL;
    shotseg_error error;
    char *manifest = WITHOUT_GIL(shotseg_split(context, source.given, result, folder, &error));
    PyObject *json = manifest && !PyErr_Occurred() ? PyUnicode_FromString(manifest) : raise_error(&error);
    free(manifest);
    return json;
}

#define ENTRY(name, kind) \
    { #name, native_##name, kind }
static PyMethodDef functions[] = {ENTRY(version, METH_NOARGS),
                                  ENTRY(options, METH_NOARGS),
                                  ENTRY(open_context, METH_VARARGS),
                                  ENTRY(videos_at_once, METH_O),
                                  ENTRY(plan, METH_VARARGS),
                                  ENTRY(run, METH_VARARGS),
                                  ENTRY(tensor, METH_O),
                                  ENTRY(stream_open, METH_VARARGS),
                                  ENTRY(stream_push, METH_VARARGS),
                                  ENTRY(stream_finish, METH_O),
                                  ENTRY(load, METH_O),
                                  ENTRY(text, METH_VARARGS),
                                  ENTRY(measure, METH_VARARGS),
                                  ENTRY(scores, METH_VARARGS),
                                  ENTRY(save, METH_VARARGS),
                                  ENTRY(clips, METH_VARARGS),
                                  ENTRY(stills, METH_VARARGS),
                                  ENTRY(frames, METH_VARARGS),
                                  ENTRY(storyboard, METH_VARARGS),
                                  ENTRY(split, METH_VARARGS),
                                  {0}};
static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "shotseg._native", .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void);
PyMODINIT_FUNC PyInit__native(void) {
    shotseg_quiet();
    return PyModuleDef_Init(&definition);
}

/* Frames that Python hands over: DLPack tensors, and streams to push them into. */
#include "bindings/python/call.h"

static const char STREAM[] = "shotseg.stream";

/* DLPack's DLTensor, with which a DLManagedTensor begins. */
typedef struct {
    void *data;
    int32_t device_type, device, dimensions;
    uint8_t kind, bits;
    uint16_t lanes;
    int64_t *shape, *strides;
    uint64_t offset;
} Tensor;

enum { DLPACK_UNSIGNED = 1 };

/* The length and stride of each axis. Without strides, a tensor is packed. */
static PyObject *axes_of(const Tensor *tensor) {
    PyObject *axes = PyList_New(tensor->dimensions);
    int64_t packed = 1;
    for (int i = tensor->dimensions - 1; axes && i >= 0; i--) {
        const long long length = tensor->shape[i], stride = tensor->strides ? tensor->strides[i] : packed;
        PyObject *axis = Py_BuildValue("LL", length, stride);
        if (!axis || PyList_SetItem(axes, i, axis) != 0)
            Py_CLEAR(axes);
        packed *= length;
    }
    return axes;
}

FUNCTION(tensor) {
    const Tensor *tensor = PyCapsule_GetPointer(arguments, "dltensor");
    if (!tensor)
        return NULL;
    const unsigned long long address = (uintptr_t)tensor->data + tensor->offset;
    const bool bytewise = tensor->kind == DLPACK_UNSIGNED && tensor->bits == 8 && tensor->lanes == 1;
    return Py_BuildValue("KNN", address, axes_of(tensor), PyBool_FromLong(bytewise));
}

/* The stream's capsule keeps that of its context alive. */
static void close_stream(PyObject *capsule) {
    shotseg_stream_close(PyCapsule_GetPointer(capsule, STREAM));
    Py_XDECREF((PyObject *)PyCapsule_GetContext(capsule));
}

static int to_stream(PyObject *capsule, void *stream) {
    *(shotseg_stream **)stream = PyCapsule_GetPointer(capsule, STREAM);
    return *(shotseg_stream **)stream != NULL;
}

FUNCTION(stream_open) {
    shotseg_context *context;
    shotseg_ratio rate, time_base;
    if (!PyArg_ParseTuple(arguments, "O&(ii)(ii)", to_context, &context, &rate.num, &rate.den, &time_base.num,
                          &time_base.den))
        return NULL;
    shotseg_error error;
    shotseg_stream *stream = WITHOUT_GIL(shotseg_stream_open(context, rate, time_base, &error));
    if (!stream)
        return raise_error(&error);
    PyObject *capsule = PyCapsule_New(stream, STREAM, close_stream);
    if (!capsule) {
        shotseg_stream_close(stream);
        return NULL;
    }
    PyCapsule_SetContext(capsule, Py_NewRef(PyTuple_GetItem(arguments, 0)));
    return capsule;
}

/* `stamps` is bytes that hold an int64_t for each frame, or None. */
FUNCTION(stream_push) {
    shotseg_stream *stream;
    shotseg_frame frame = SHOTSEG_FRAME_INIT;
    int format, on_device;
    unsigned long long planes[3];
    Py_ssize_t stride, count, spacing;
    PyObject *stamps;
    if (!PyArg_ParseTuple(arguments, "O&iii(KKK)nnnpO", to_stream, &stream, &format, &frame.width, &frame.height,
                          &planes[0], &planes[1], &planes[2], &stride, &count, &spacing, &on_device, &stamps))
        return NULL;
    const void *pts = stamps == Py_None ? NULL : PyBytes_AsString(stamps);
    if (PyErr_Occurred())
        return NULL;
    frame.format = format;
    frame.full_range = true;
    frame.on_device = on_device;
    for (int i = 0; i < 3; i++) {
        frame.planes[i] = (const void *)(uintptr_t)planes[i]; /* NOLINT(performance-no-int-to-ptr) */
        frame.strides[i] = stride;
    }
    shotseg_error error;
    const bool pushed = WITHOUT_GIL(shotseg_stream_push_batch(stream, &frame, (size_t)count, spacing, pts, &error));
    return none_or_error(pushed, &error);
}

FUNCTION(stream_finish) {
    shotseg_stream *stream;
    if (!to_stream(arguments, &stream))
        return NULL;
    shotseg_error error;
    shotseg_result *result = WITHOUT_GIL(shotseg_stream_finish(stream, &error));
    return from_result(result, &error);
}

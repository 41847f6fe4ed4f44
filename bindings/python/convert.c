#include "bindings/python/convert.h"

#define SPAN_FORMAT "sL sL sd sd sL sL"
#define SPAN(item)                                                                                              \
    "start_frame", (long long)(item)->start.frame, "end_frame", (long long)(item)->end.frame, "start_time",     \
        (item)->start.time, "end_time", (item)->end.time, "start_pts", (long long)(item)->start.pts, "end_pts", \
        (long long)(item)->end.pts

PyObject *text_to_python(const char *text) {
    return text ? PyUnicode_DecodeFSDefault(text) : Py_NewRef(Py_None);
}

/* Each is NULL, with no exception, past the last item. */
typedef PyObject *(*Converter)(const shotseg_result *result, size_t index);

static PyObject *shot_at(const shotseg_result *result, size_t index) {
    const shotseg_shot *shot = shotseg_result_shot(result, index);
    if (!shot)
        return NULL;
    const char *blank = shot->blank == SHOTSEG_BLACK ? "black" : shot->blank == SHOTSEG_WHITE ? "white" : NULL;
    return Py_BuildValue("{" SPAN_FORMAT " ss}", SPAN(shot), "blank", blank);
}

static PyObject *transition_at(const shotseg_result *result, size_t index) {
    const shotseg_transition *transition = shotseg_result_transition(result, index);
    return transition ? Py_BuildValue("{" SPAN_FORMAT " ss sd}", SPAN(transition), "type",
                                      shotseg_transition_name(transition->type), "confidence", transition->confidence)
                      : NULL;
}

static PyObject *damage_at(const shotseg_result *result, size_t index) {
    const shotseg_span *span = shotseg_result_damage(result, index);
    return span ? Py_BuildValue("{" SPAN_FORMAT "}", SPAN(span)) : NULL;
}

static PyObject *warning_at(const shotseg_result *result, size_t index) {
    const char *warning = shotseg_result_warning(result, index);
    return warning ? text_to_python(warning) : NULL;
}

static PyObject *list_of(const shotseg_result *result, Converter item_at) {
    PyObject *list = PyList_New(0), *item;
    for (size_t i = 0; list && !PyErr_Occurred() && (item = item_at(result, i)); i++) {
        PyList_Append(list, item);
        Py_DECREF(item);
    }
    if (PyErr_Occurred())
        Py_CLEAR(list);
    return list;
}

static PyObject *fraction(shotseg_ratio ratio) {
    PyObject *module = PyImport_ImportModule("fractions");
    PyObject *value = module ? PyObject_CallMethod(module, "Fraction", "ii", ratio.num, ratio.den) : NULL;
    Py_XDECREF(module);
    return value;
}

static PyObject *video_to_python(const shotseg_video *video) {
    return Py_BuildValue("{sN si si sL sd sN sN sN sN si sN sN sN si si}", "path", text_to_python(video->path), "width",
                         video->width, "height", video->height, "frames", (long long)video->frames, "duration",
                         video->duration, "frame_rate", fraction(video->frame_rate), "variable_rate",
                         PyBool_FromLong(video->variable_rate), "time_base", fraction(video->time_base), "pixel_aspect",
                         fraction(video->pixel_aspect), "rotation", video->rotation, "codec",
                         text_to_python(video->codec), "timecode", text_to_python(video->timecode), "reel",
                         text_to_python(video->reel), "stream", video->stream, "audio_tracks", video->audio_tracks);
}

PyObject *result_to_python(const shotseg_result *result) {
    return Py_BuildValue("{sN sN sN sN sN sN}", "video", video_to_python(shotseg_result_video(result)), "shots",
                         list_of(result, shot_at), "transitions", list_of(result, transition_at), "damage",
                         list_of(result, damage_at), "warnings", list_of(result, warning_at), "complete",
                         PyBool_FromLong(shotseg_result_complete(result)));
}

#include "export/lists/format.h"

#include "base/error.h"
#include "result/json.h"
#include "result/scenes.h"

#include <glib.h>

struct Format {
    const char *name;
    FormatWriter *write;
    const char *extensions[3];
};

#define FORMAT_ROW(name, ...) {#name, ss_write_##name, {__VA_ARGS__}},
static const Format FORMATS[] = {EACH_FORMAT(FORMAT_ROW) FORMAT_ROW(table, ".txt")};

bool ss_write_json(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    (void)settings;
    return ss_print_json(stream, ss_result_json(result), JSON_INDENT(1), error);
}

/* On one line, since it has several numbers for every frame. */
bool ss_write_scored(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    (void)settings;
    json_auto_t *root = ss_result_json(result);
    if (!root)
        return ss_out_of_memory(error);
    if (json_object_set_new(root, "scores", ss_scores_json(&result->log)) != 0)
        return ss_out_of_memory(error);
    return ss_print_json(stream, json_incref(root), JSON_COMPACT, error);
}

bool ss_write_jsonl(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    (void)settings;
    for (size_t i = 0; i < result->transitions.count; i++)
        if (!ss_print_json(stream, ss_transition_json(&result->transitions.items[i]), 0, error))
            return false;
    return true;
}

const char *shotseg_format_at(size_t index) {
    return index < SS_COUNT(FORMATS) ? FORMATS[index].name : NULL;
}

const Format *ss_format_named(const char *name) {
    for (size_t i = 0; i < SS_COUNT(FORMATS); i++)
        if (g_ascii_strcasecmp(name, FORMATS[i].name) == 0)
            return &FORMATS[i];
    return NULL;
}

const Format *ss_format_of_path(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *dotted = g_strconcat(".", name, NULL); /* so that chapters.txt counts too */
    g_autofree char *lower = g_ascii_strdown(dotted, -1);
    for (size_t i = 0; i < SS_COUNT(FORMATS); i++)
        for (size_t k = 0; k < SS_COUNT(FORMATS[i].extensions) && FORMATS[i].extensions[k]; k++)
            if (strchr(name, '.') && g_str_has_suffix(lower, FORMATS[i].extensions[k]))
                return &FORMATS[i];
    return NULL;
}

const char *ss_format_extension(const Format *format) {
    return format->extensions[0];
}

static bool write_selected(const Format *format, FILE *stream, const shotseg_result *result,
                           const ExportSettings *settings, shotseg_error *error) {
    Selection selection = settings->selection;
    if (ss_format_is_result(format) || format->write == ss_write_stats) /* their shots must tile */
        selection.leave_out = NULL;
    if (!selection.shots && !selection.leave_out)
        return format->write(stream, result, settings, error);
    AUTO_VIEW view;
    if (!ss_select(&view, result, selection, error))
        return false;
    return format->write(stream, &view, settings, error);
}

static bool goes_by_scene(const Format *format, const shotseg_result *result, Selection selection) {
    const bool is_whole_result = ss_format_is_result(format) || format->write == ss_write_stats;
    if (selection.by != BY_DEFAULT)
        return selection.by == BY_SCENE && !is_whole_result;
    const bool has_chapters = format->write == ss_write_chapters || format->write == ss_write_vtt;
    return has_chapters && result->scenes.count && !selection.shots;
}

bool ss_write_format(const Format *format, FILE *stream, const shotseg_result *result, const ExportSettings *settings,
                     shotseg_error *error) {
    if (!goes_by_scene(format, result, settings->selection))
        return write_selected(format, stream, result, settings, error);
    /* A title in a CSV would be taken for a person's work. */
    AUTO_RESULT *scenes = ss_scenes_as_shots(result, format->write != ss_write_csv, error);
    if (!scenes)
        return false;
    return write_selected(format, stream, scenes, settings, error);
}

bool ss_format_is_result(const Format *format) {
    return format->write == ss_write_json || format->write == ss_write_scored;
}

bool ss_format_uses_scores(const Format *format) {
    return format->write == ss_write_clips || format->write == ss_write_stats || format->write == ss_write_scored;
}

void ss_remark(const ExportSettings *settings, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (settings->on_remark)
        settings->on_remark(settings->user, message);
}

const char *ss_media_type(const char *path) {
    static const char *const TYPES[][2] = {
        {".mp4", "video/mp4"}, {".m4v", "video/mp4"},  {".mov", "video/quicktime"}, {".webm", "video/webm"},
        {".ogv", "video/ogg"}, {".mpg", "video/mpeg"}, {".mpeg", "video/mpeg"},     {".mkv", "video/matroska"}};
    const char *dot = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; dot && i < SS_COUNT(TYPES); i++)
        if (g_ascii_strcasecmp(dot, TYPES[i][0]) == 0)
            return TYPES[i][1];
    return NULL;
}

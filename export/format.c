#include "export/format.h"

#include "export/file.h"
#include "export/json.h"

#include <glib.h>

static bool write_json(FILE *stream, const shotseg_result *result, shotseg_error *error) {
    return ss_print_json(stream, ss_result_json(result), JSON_INDENT(1), error);
}

static bool write_jsonl(FILE *stream, const shotseg_result *result, shotseg_error *error) {
    for (size_t i = 0; i < result->transitions.count; i++)
        if (!ss_print_json(stream, ss_transition_json(&result->transitions.items[i]), 0, error))
            return false;
    return true;
}

static const Format FORMATS[] = {
    {"table", ".txt", ss_write_table},
    {"json", ".json", write_json},
    {"jsonl", ".jsonl", write_jsonl},
};

const Format *ss_format_named(const char *name) {
    for (size_t i = 0; i < SS_COUNT(FORMATS); i++)
        if (strcmp(name, FORMATS[i].name) == 0)
            return &FORMATS[i];
    return NULL;
}

const Format *ss_format_of_path(const char *path) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    for (size_t i = 0; i < SS_COUNT(FORMATS); i++)
        if (g_str_has_suffix(lower, FORMATS[i].extension))
            return &FORMATS[i];
    return NULL;
}

bool ss_export(const Format *format, const char *path, const shotseg_result *result, shotseg_error *error) {
    OutputFile file;
    if (!ss_file_open(&file, path, error))
        return false;
    if (format->write(file.stream, result, error))
        return ss_file_commit(&file, error);
    ss_file_discard(&file);
    return false;
}

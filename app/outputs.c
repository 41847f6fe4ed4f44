#include "app/outputs.h"

#include "core/error.h"
#include "export/file.h"

#include <stdlib.h>
#include <sys/stat.h>

static error_t parse(int key, char *text, struct argp_state *state) {
    Outputs *outputs = state->input;
    switch (key) {
    case 'o':
        return SS_APPEND(outputs->paths, text) ? 0 : ENOMEM;
    case 'f':
        if (!(outputs->format = ss_format_named(text)))
            argp_error(state, "there is no format '%s'", text);
        return 0;
    case ARGP_KEY_END:
        for (size_t i = 0; i < outputs->paths.count && !outputs->format; i++)
            if (!ss_format_of_path(outputs->paths.items[i]))
                argp_error(state, "cannot tell the format of '%s' from its name; add --format",
                           outputs->paths.items[i]);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_option OPTIONS[] = {
    {"output", 'o', "FILE", 0, "Write here, in the format of its extension; may be repeated"},
    {"format", 'f', "NAME", 0, "table, json or jsonl"},
    {0}};

const struct argp OUTPUT_OPTIONS = {OPTIONS, parse};

bool app_output_check(const char *path, const char *input, shotseg_error *error) {
    struct stat source, target;
    const bool exists = stat(path, &target) == 0;
    if (exists && stat(input, &source) == 0 && source.st_dev == target.st_dev && source.st_ino == target.st_ino)
        return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: the output would replace the input", path);
    if (exists && S_ISFIFO(target.st_mode)) /* opening and closing it would end its reader */
        return true;
    OutputFile file;
    if (!ss_file_open(&file, path, error))
        return false;
    ss_file_discard(&file);
    return true;
}

bool app_outputs_check(const Outputs *outputs, const char *input, shotseg_error *error) {
    for (size_t i = 0; i < outputs->paths.count; i++)
        if (!app_output_check(outputs->paths.items[i], input, error))
            return false;
    return true;
}

bool app_outputs_write(const Outputs *outputs, const shotseg_result *result, shotseg_error *error) {
    if (!outputs->paths.count)
        return ss_export(outputs->format ? outputs->format : ss_format_named("table"), NULL, result, error);
    for (size_t i = 0; i < outputs->paths.count; i++) {
        const char *path = outputs->paths.items[i];
        if (!ss_export(outputs->format ? outputs->format : ss_format_of_path(path), path, result, error))
            return false;
    }
    return true;
}

void app_outputs_free(Outputs *outputs) {
    free(outputs->paths.items);
}

/* Writing a result as files whose names the caller gives. */
#include "job/measure.h"
#include "job/options/parsers.h"
#include "job/outputs.h"
#include "job/public_call.h"
#include "result/corrections.h"

static bool has_its_video(const shotseg_result *result) {
    const shotseg_video *video = &result->video;
    if (!video->path || !video->fingerprint)
        return false;
    char found[FINGERPRINT_SIZE];
    ss_fingerprint(video, found);
    return strcmp(found, video->fingerprint) == 0;
}

static bool measure_for(const shotseg_context *context, shotseg_result *result, const Format *format,
                        shotseg_error *error) {
    if (format == ss_format_named("clips")) {
        if (has_its_video(result) && !ss_measure_for_clips(context, result, true, error))
            return false;
        return ss_check_limits_apply(context, result, error);
    }
    if (!ss_format_uses_scores(format) || !has_its_video(result))
        return true;
    if (format == ss_format_named("scored"))
        return ss_measure_for_clips(context, result, true, error);
    return ss_measure(context, result, false, error);
}

bool ss_write_list(const shotseg_context *context, shotseg_result *result, const Format *format, FILE *stream,
                   shotseg_error *error) {
    if (!measure_for(context, result, format, error))
        return false;
    ExportSettings settings = context->settings.lists;
    settings.on_remark = context->options.on_log;
    settings.user = context->options.user;
    settings.title = context->settings.storyboard.title;
    settings.limits = context->settings.limits;
    settings.selection = context->settings.selection;
    settings.selection.timecode = settings.timecode;
    return ss_write_format(format, stream, result, &settings, error);
}

const Format *ss_output_format(const shotseg_output *output, shotseg_error *error) {
    const Format *format = NULL;
    if (!output->path)
        ss_set_error(error, SHOTSEG_ERROR_ARGUMENT, "an output's path is NULL");
    else if (output->format)
        ss_option_format(NULL, output->format, &format, error);
    else if (strcmp(output->path, "-") == 0)
        format = ss_format_named("table");
    else
        format = ss_format_of_path(output->path);
    if (!format && output->path && !output->format)
        ss_set_error(error, SHOTSEG_ERROR_ARGUMENT, "cannot tell the format of '%s' from its name; add --format",
                     output->path);
    return format;
}

/* `result` is NULL for one that is yet to be detected. */
static OutputGuard list_guard(const shotseg_context *context, const Format *format, const shotseg_result *result,
                              const char *const *inputs) {
    OutputGuard guard = ss_context_guard(context, inputs);
    const bool csv = format == ss_format_named("csv");
    guard.loses_corrections = csv ? ss_csv_loses_corrections : ss_json_loses_corrections;
    guard.replacement = csv || (format && ss_format_is_result(format)) ? result : NULL;
    return guard;
}

bool ss_check_list(const shotseg_context *context, const char *path, const char *const *inputs, bool of_saved_result,
                   shotseg_error *error) {
    OutputGuard guard = list_guard(context, NULL, NULL, inputs);
    if (of_saved_result) /* it may hold the same corrections, which shows once it is loaded */
        guard.loses_corrections = NULL;
    return ss_file_check(path, &guard, error);
}

static bool write_files(const shotseg_context *context, shotseg_result *result, const shotseg_output *outputs,
                        OutputFile *files, size_t count, shotseg_error *error) {
    g_auto(GStrv) inputs = ss_input_files(context, &result->video, NULL);
    g_autofree OutputGuard *guards = g_new0(OutputGuard, count);
    for (size_t i = 0; i < count; i++) {
        const Format *format = ss_output_format(&outputs[i], error);
        if (!format)
            return false;
        guards[i] = list_guard(context, format, result, (const char *const *)inputs);
        if (!ss_file_open(&files[i], outputs[i].path, error))
            return false;
        if (!ss_write_list(context, result, format, files[i].stream, error))
            return false;
    }
    return ss_files_commit(files, guards, count, error);
}

bool shotseg_write_all(shotseg_context *context, const shotseg_result *result, const shotseg_output *outputs,
                       size_t count, shotseg_error *error) {
    PUBLIC_CALL;
    if (count && !ss_check_given(outputs, error))
        return false;
    AUTO_RESULT *attached = ss_attached_clone(context, NULL, NULL, result, false, error);
    if (!attached)
        return false;
    g_autofree OutputFile *files = g_new0(OutputFile, count);
    const bool written = write_files(context, attached, outputs, files, count, error);
    for (size_t i = 0; i < count; i++)
        ss_file_discard(&files[i]);
    return written;
}

bool shotseg_write(shotseg_context *context, const shotseg_result *result, const char *format, const char *path,
                   shotseg_error *error) {
    return shotseg_write_all(context, result, &(shotseg_output){format, path}, 1, error);
}

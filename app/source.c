#include "app/source.h"

#include "app/progress.h"
#include "app/status.h"
#include "job/observers.h"
#include "result/load.h"

static const Format *format_for(const Source *source, const char *path) {
    return source->format           ? source->format
           : strcmp(path, "-") != 0 ? ss_format_of_path(path)
                                    : ss_format_named("table");
}

void app_source_parse(const Command *command, int argc, char **argv, Source *source, bool saved) {
    const Settings *settings = &source->settings;
    source->settings = DEFAULT_SETTINGS;
    char **words = app_parse(command, argc, argv, &source->settings, source), **videos_end = words;
    for (char **word = words; *word; word++) {
        if (!saved || !g_regex_match_simple("\\.(json|csv|tsv)$", *word, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            *videos_end++ = *word;
        else if (source->shots)
            app_usage("takes one saved result at most");
        else
            source->shots = *word;
    }
    *videos_end = NULL;
    source->video = words[0];
    source->parts = words[0] && words[1] ? (const char *const *)words + 1 : NULL;
    if (source->parts && !source->join)
        app_usage("takes one video; --join reads several files as one, and `shotseg batch` takes many");
    if (!source->video && !source->shots)
        app_usage("name a video%s", saved ? " or a saved result" : "");
    if (source->shots && (ss_first_changed(settings, NEEDS_DETECTION) ||
                          (settings->detect.crop.width && !settings->describe.describers[0])))
        app_usage("a range, --min-shot, --crop, --edges and --sensitivity steer detection, not a saved result");
    for (size_t i = 0; i < source->outputs.count; i++)
        if (!format_for(source, source->outputs.items[i]))
            app_usage("cannot tell the format of '%s' from its name; add --format", source->outputs.items[i]);
}

bool app_source_open(Source *source, shotseg_error *error) {
    app_catch_signals();
    return source->context || (source->context = ss_context_open(&source->settings, error));
}

static bool obtain(Source *source, bool needs_video, shotseg_error *error) {
    const shotseg_source video = {sizeof video, source->video, source->parts};
    if (!app_source_open(source, error))
        return false;
    shotseg_context *context = source->context;
    context->settings.scores |= needs_video;
    if (!source->shots)
        return (!needs_video || ss_check_rereadable(&(shotseg_video){.path = source->video}, error)) &&
               (source->result = shotseg_run(context, &video, error));
    return (source->result = ss_result_load(source->shots, error)) &&
           ss_attach(context, source->video ? &video : NULL, &(OpenedSource){0}, source->result, needs_video, error) &&
           ss_describe_saved(&context->settings, &context->options, source->result, error);
}

int app_source_read(Source *source, bool needs_video) {
    shotseg_error error;
    const bool obtained = obtain(source, needs_video, &error);
    app_progress_clear();
    if (!obtained) {
        g_clear_pointer(&source->result, shotseg_result_free);
        return app_failure(&error);
    }
    const shotseg_result *result = source->result;
    for (size_t i = 0; i < result->warnings.count; i++)
        app_say("%s: %s", source->shots ? source->shots : source->video, result->warnings.items[i]);
    if (!result->complete && !result->warnings.count)
        app_say("%s: its video is damaged or truncated", source->shots ? source->shots : source->video);
    return result->complete ? STATUS_DONE : STATUS_DAMAGED;
}

bool app_output_check(const Source *source, const char *path, shotseg_error *error) {
    const shotseg_video named = {.path = source->video, .parts = source->parts};
    return ss_check_against_video(path, source->result ? &source->result->video : &named, source->shots, error);
}

bool app_lists_check(Source *source, shotseg_error *error) {
    if (!source->outputs.count && !SS_APPEND(source->outputs, "-"))
        return ss_out_of_memory(error);
    for (size_t i = 0; i < source->outputs.count; i++) {
        source->settings.scores |= format_for(source, source->outputs.items[i]) == ss_format_named("clips");
        if (!app_output_check(source, source->outputs.items[i], error))
            return false;
    }
    return true;
}

bool app_lists_write(Source *source, shotseg_error *error) {
    g_autofree Output *outputs = g_new(Output, source->outputs.count);
    app_progress_clear();
    for (size_t i = 0; i < source->outputs.count; i++)
        outputs[i] = (Output){source->outputs.items[i], format_for(source, source->outputs.items[i])};
    return ss_write_outputs(source->context, source->result, outputs, source->outputs.count, error);
}

int app_source_end(Source *source, int status) {
    shotseg_result_free(source->result);
    shotseg_close(source->context);
    free(source->outputs.items);
    return status;
}

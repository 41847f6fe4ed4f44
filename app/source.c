#include "app/source.h"

#include "app/progress.h"
#include "app/status.h"

static bool is_named_as_result(const char *path) {
    return g_regex_match_simple("\\.(json|csv|tsv)$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* Takes the saved result out of the words, which leaves the videos. */
static void take_saved_result(Source *source, char **words) {
    char **videos_end = words;
    for (char **word = words; *word; word++) {
        if (!is_named_as_result(*word))
            *videos_end++ = *word;
        else if (source->shots)
            app_usage("takes one saved result at most");
        else
            source->shots = *word;
    }
    *videos_end = NULL;
}

void app_source_parse(const Command *command, int argc, char **argv, Source *source, bool saved) {
    char **words = app_parse_given(command, argc, argv, &source->given, source);
    if (saved)
        take_saved_result(source, words);
    source->video = words[0];
    source->parts = words[0] && words[1] ? (const char *const *)words + 1 : NULL;
    if (source->parts && !source->join)
        app_usage("takes one video; --join reads several files as one, and `shotseg batch` takes many");
    if (!source->video && !source->shots)
        app_usage("name a video%s", saved ? " or a saved result" : "");
}

GArray *app_source_lists(const Source *source) {
    GArray *lists = g_array_new(FALSE, FALSE, sizeof(shotseg_output));
    for (size_t i = 0; i < MAX(source->outputs.count, 1); i++) {
        const shotseg_output list = {source->format, source->outputs.count ? source->outputs.items[i] : "-"};
        g_array_append_val(lists, list);
    }
    return lists;
}

static bool open_context(Source *source, shotseg_error *error) {
    shotseg_options options = SHOTSEG_OPTIONS_INIT;
    options.on_progress = app_show_progress;
    options.on_log = app_show_remark;
    options.on_transition = source->on_transition;
    source->context = shotseg_open(&options, error);
    if (!source->context)
        return false;
    for (size_t i = 0; shotseg_option_at(i); i++) {
        const char *value = source->given.values[i];
        if (value && !shotseg_set(source->context, shotseg_option_at(i)->name, value, error))
            return false;
    }
    return true;
}

static shotseg_source video_of(const Source *source) {
    return (shotseg_source){sizeof(shotseg_source), source->video, source->parts};
}

bool app_source_plan(Source *source, const shotseg_output *outputs, size_t count, shotseg_error *error) {
    app_catch_signals();
    if (!source->context && !open_context(source, error))
        return false;
    const shotseg_source video = video_of(source);
    return shotseg_plan(source->context, source->video ? &video : NULL, source->shots, outputs, count, error);
}

static bool load(Source *source, bool needs_video, shotseg_error *error) {
    if (source->given.needs_detection)
        app_usage("--%s applies to a detection, not to a saved result", source->given.needs_detection);
    source->result = shotseg_load(&(shotseg_source){sizeof(shotseg_source), source->shots}, error);
    if (!source->result)
        return false;
    if (!source->video && !needs_video && !shotseg_get(source->context, "describe"))
        return true;
    const shotseg_source video = video_of(source);
    return shotseg_attach(source->context, source->video ? &video : NULL, source->result, error);
}

static bool detect(Source *source, shotseg_error *error) {
    const shotseg_source video = video_of(source);
    source->result = shotseg_run(source->context, &video, error);
    return source->result;
}

bool app_source_read(Source *source, bool needs_video, shotseg_error *error) {
    const bool read = source->shots ? load(source, needs_video, error) : detect(source, error);
    app_progress_clear();
    if (!read)
        return false;
    const char *name = source->shots ? source->shots : source->video;
    for (size_t i = 0; shotseg_result_warning(source->result, i); i++)
        app_say("%s: %s", name, shotseg_result_warning(source->result, i));
    if (!shotseg_result_complete(source->result) && !shotseg_result_warning(source->result, 0))
        app_say("%s: its video is damaged or truncated", name);
    return true;
}

int app_source_end(Source *source, bool done, const shotseg_error *error) {
    app_progress_clear();
    int status = STATUS_DONE;
    if (!done)
        status = app_failure(error);
    else if (!shotseg_result_complete(source->result))
        status = STATUS_DAMAGED;
    shotseg_result_free(source->result);
    shotseg_close(source->context);
    app_given_free(&source->given);
    free(source->outputs.items);
    return status;
}

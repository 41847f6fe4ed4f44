#include "job/measure.h"

#include "job/options/saved.h"
#include "result/near_misses.h"
#include "result/shots.h"
#include "vision/measures/sampling.h"

static bool has_checksum(const char *model, shotseg_profile profile, const char *checksum) {
    Model loaded;
    if (!ss_model_load(&loaded, model, profile, NULL))
        return false;
    g_autofree char *found = g_strdup_printf("%08x", loaded.checksum);
    ss_model_free(&loaded);
    return strcmp(found, checksum) == 0;
}

static bool choose_model(const shotseg_context *context, const shotseg_result *result, bool any_model,
                         shotseg_options *options, GStringChunk *texts, shotseg_error *error) {
    g_autofree char *checksum = ss_saved_setting(result, "model"), *file = ss_saved_setting(result, "model_file");
    if (!checksum) { /* a list from elsewhere */
        options->profile = context->options.profile;
        options->model = context->options.model;
        return true;
    }
    const char *const candidates[] = {"default", "open", context->options.model, file};
    for (size_t i = 0; i < SS_COUNT(candidates); i++)
        if (candidates[i] && has_checksum(candidates[i], options->profile, checksum)) {
            options->model = g_string_chunk_insert(texts, candidates[i]);
            return true;
        }
    if (any_model)
        return true;
    if (file)
        return ss_fail(error, SHOTSEG_ERROR_MODEL, "%s: the model that made the result is gone or has changed", file);
    ss_log(context, "%s: this version lacks the model that made the result, so the scores are the default model's",
           result->video.path);
    return true;
}

static bool settings_as_detected(const shotseg_context *context, const shotseg_result *result, Settings *settings,
                                 GStringChunk *texts, shotseg_error *error) {
    Reader reader;
    if (!ss_reader_open_video(&reader, &result->video, 1, error))
        return false;
    *settings = DEFAULT_SETTINGS;
    settings->detect = reader.options; /* the stream and the rate */
    ss_reader_close(&reader);
    ss_restore_settings(settings, result, texts);
    settings->scores = true;

    shotseg_options *options = &settings->detect;
    options->start_time = options->end_time = 0;
    options->start_frame = ss_result_span(result).start.frame;
    options->end_frame = ss_result_span(result).end.frame;
    options->backend = context->options.backend;
    options->decoder = context->options.decoder;
    options->device = context->options.device;
    options->threads = context->options.threads;
    options->on_progress = context->options.on_progress;
    options->user = context->options.user;
    return true;
}

bool ss_measuring_settings(const shotseg_context *context, const shotseg_result *result, bool any_model,
                           Settings *settings, GStringChunk *texts, shotseg_error *error) {
    if (!settings_as_detected(context, result, settings, texts, error))
        return false;
    return choose_model(context, result, any_model, &settings->detect, texts, error);
}

static shotseg_result *detect_again(const Settings *settings, const shotseg_video *video, shotseg_error *error) {
    shotseg_context *context = ss_context_open(settings, error);
    if (!context)
        return NULL;
    shotseg_result *again = ss_detect(context, video, error);
    shotseg_close(context);
    return again;
}

bool ss_measure(const shotseg_context *context, shotseg_result *result, bool any_model, shotseg_error *error) {
    if (result->log.measured)
        return true;
    g_autoptr(GStringChunk) texts = g_string_chunk_new(256);
    Settings settings;
    if (!ss_measuring_settings(context, result, any_model, &settings, texts, error))
        return false;
    AUTO_RESULT *again = detect_again(&settings, &result->video, error);
    if (!again)
        return false;
    if (!ss_log_covers(&again->log, result))
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: has fewer frames than its shots need", result->video.path);
    if (!ss_borrow_near_misses(&result->near_misses, result, again))
        return ss_out_of_memory(error);
    ss_log_free(&result->log);
    result->log = again->log;
    again->log = (FrameLog){0};
    return true;
}

bool ss_measure_for_clips(const shotseg_context *context, shotseg_result *result, bool any_model,
                          shotseg_error *error) {
    if (!ss_measure(context, result, any_model, error))
        return false;
    if (!ss_lacks_scans(result))
        return true;
    g_autoptr(GStringChunk) texts = g_string_chunk_new(256);
    Settings settings = DEFAULT_SETTINGS;
    ss_restore_settings(&settings, result, texts);
    const Progress watch = ss_context_watch(context, "frames");
    return ss_scan_where_lacking(result, settings.detect.crop, context->options.threads, &watch, error);
}

bool ss_check_limits_apply(const shotseg_context *context, const shotseg_result *result, shotseg_error *error) {
    if (result->log.measured || !ss_limits_need_scores(&context->settings.limits))
        return true;
    return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: limits on the measures of clips need the video, or its scores",
                   result->video.path ? result->video.path : "the result");
}

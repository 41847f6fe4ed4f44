/* What is made of a result: lists, clean ranges, stills, storyboards and clips. */
#include "base/file.h"
#include "job/measure.h"
#include "job/observers.h"
#include "job/option_parsers.h"
#include "job/run.h"
#include "job/saved_settings.h"
#include "result/leave_out.h"
#include "result/load.h"

bool ss_check_against_video(const char *path, const shotseg_video *video, const char *other, shotseg_error *error) {
    const char *const inputs[] = {video->path ? video->path : "", other, NULL};
    return ss_output_check(path, inputs, error) && (!video->parts || ss_output_check(path, video->parts, error));
}

static bool has_its_video(const shotseg_result *result) {
    char found[FINGERPRINT_SIZE];
    const shotseg_video *video = &result->video;
    return video->path && video->fingerprint && ss_fingerprint(video, found) && strcmp(found, video->fingerprint) == 0;
}

bool ss_write_outputs(const shotseg_context *context, shotseg_result *result, const Output *outputs, size_t count,
                      shotseg_error *error) {
    ExportSettings settings = context->settings.lists;
    settings.on_remark = context->options.on_log;
    settings.user = context->options.user;
    settings.limits = context->settings.limits;
    settings.leave_out = context->settings.leave_out;
    g_autofree OutputFile *files = g_new0(OutputFile, count);
    bool written = true;
    for (size_t i = 0; i < count && written; i++)
        written = (outputs[i].format != ss_format_named("clips") || !has_its_video(result) ||
                   ss_measure(context, result, true, error)) &&
                  ss_file_open(&files[i], outputs[i].path, error) &&
                  ss_write_format(outputs[i].format, files[i].stream, result, &settings, error) &&
                  ss_file_flush(&files[i], error);
    for (size_t i = 0; i < count; i++) {
        written = written && ss_file_commit(&files[i], error);
        ss_file_discard(&files[i]);
    }
    return written;
}

static StoryboardSettings storyboard_settings(const shotseg_context *context) {
    StoryboardSettings settings = context->settings.storyboard;
    settings.force = context->settings.force;
    settings.leave_out = context->settings.leave_out;
    settings.hardware = context->options;
    settings.watch = ss_context_watch(context, "stills");
    return settings;
}

bool ss_make_storyboard(const shotseg_context *context, const shotseg_result *result, const char *folder,
                        shotseg_error *error) {
    const StoryboardSettings settings = storyboard_settings(context);
    return ss_storyboard(result, &settings, folder, error);
}

SplitSettings ss_split_settings(const shotseg_context *context) {
    SplitSettings settings = context->settings.split;
    settings.limits = context->settings.limits;
    settings.force = context->settings.force;
    settings.leave_out = context->settings.leave_out;
    settings.threads = context->options.threads;
    settings.watch = ss_context_watch(context, "frames");
    return settings;
}

json_t *ss_make_clips(const shotseg_context *context, const shotseg_result *result, const char *folder,
                      shotseg_error *error) {
    const SplitSettings settings = ss_split_settings(context);
    json_t *manifest = context->settings.dry_run ? ss_split_preview(result, &settings, error)
                                                 : ss_split(result, &settings, folder, error);
    const json_t *warnings = json_object_get(manifest, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        ss_log(context, "%s", json_string_value(json_array_get(warnings, i)));
    return manifest;
}

/* The public calls work on a copy, since finding a result's video may change it. */
typedef struct {
    shotseg_result *result;
    OpenedSource opened;
} Copy;

static void free_copy(Copy *copy) {
    shotseg_result_free(copy->result);
}

#define AUTO_COPY __attribute__((cleanup(free_copy))) Copy

static bool given(const void *argument, shotseg_error *error) {
    return argument || ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "a result, a path or a callback is NULL");
}

static bool copy_attached(Copy *copy, shotseg_context *context, const shotseg_source *source,
                          const shotseg_result *result, bool needed, shotseg_error *error) {
    if (!given(result, error) || !(copy->result = ss_result_clone(result)) ||
        !ss_attach(context, source, &copy->opened, copy->result, needed, error))
        return false;
    for (size_t i = result->warnings.count; i < copy->result->warnings.count; i++)
        ss_log(context, "%s: %s", copy->result->video.path, copy->result->warnings.items[i]);
    return true;
}

bool shotseg_measure(shotseg_context *context, const shotseg_source *source, shotseg_result *result,
                     shotseg_error *error) {
    AUTO_COPY copy = {0};
    if (result && result->log.measured)
        return true;
    if (!given(result, error) || !copy_attached(&copy, context, source, result, true, error) ||
        !ss_measure(context, copy.result, false, error))
        return false;
    const shotseg_ratio own = result->video.time_base, found = copy.result->video.time_base;
    const FrameLog old = result->log;
    result->log = copy.result->log;
    copy.result->log = old;
    for (FrameNote *note = result->log.notes.items; note < result->log.notes.items + result->log.notes.count; note++)
        note->pts = av_rescale_q(note->pts, (AVRational){found.num, found.den}, (AVRational){own.num, own.den});
    return true;
}

bool shotseg_write(shotseg_context *context, const shotseg_result *result, const char *format, const char *path,
                   shotseg_error *error) {
    AUTO_COPY copy = {0};
    Output output = {path};
    if (!given(path, error) || (format && !ss_option_format(NULL, format, &output.format, error)))
        return false;
    if (!format && !(output.format = ss_format_of_path(path)))
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "cannot tell the format of '%s' from its name; add --format",
                       path);
    return copy_attached(&copy, context, NULL, result, false, error) &&
           ss_check_against_video(path, &copy.result->video, NULL, error) &&
           ss_write_outputs(context, copy.result, &output, 1, error);
}

bool shotseg_clips(shotseg_context *context, const shotseg_result *result,
                   bool (*on_clip)(void *user, const shotseg_clip *clip), void *user, shotseg_error *error) {
    if (!given(on_clip ? result : NULL, error) || !shotseg_prepare(context, error))
        return false;
    RangeLimits limits = context->settings.limits;
    limits.clean = true;
    Ranges ranges = {0};
    shotseg_result view;
    bool going = ss_leave_out(&view, result, context->settings.leave_out, error) &&
                 (ss_plan_ranges(&ranges, &view, &result->log, &limits) || ss_out_of_memory(error));
    ss_view_free(&view);
    for (size_t i = 0; going && i < ranges.count; i++)
        going = on_clip(user, &ranges.items[i]) || ss_fail(error, SHOTSEG_ERROR_CANCELLED, "cancelled");
    free(ranges.items);
    return going;
}

bool shotseg_stills(shotseg_context *context, const shotseg_source *source, const shotseg_result *result,
                    bool (*on_still)(void *user, const shotseg_still *still), void *user, shotseg_error *error) {
    AUTO_COPY copy = {0};
    if (!copy_attached(&copy, context, source, on_still ? result : NULL, true, error))
        return false;
    const StoryboardSettings settings = storyboard_settings(context);
    const bool encode = context->settings.given[ss_option_index(ss_option_named("image-format"))];
    shotseg_result view;
    const bool shown = ss_leave_out(&view, copy.result, settings.leave_out, error) &&
                       ss_each_still(&view, &settings, encode, on_still, user, error);
    ss_view_free(&view);
    return shown;
}

bool shotseg_storyboard(shotseg_context *context, const shotseg_source *source, const shotseg_result *result,
                        const char *folder, shotseg_error *error) {
    AUTO_COPY copy = {0};
    return given(folder, error) && copy_attached(&copy, context, source, result, true, error) &&
           ((ss_described_as_asked(&context->settings, result) && !result->edited) ||
            ss_describe_saved(&context->settings, &context->options, copy.result, error)) &&
           ss_make_storyboard(context, copy.result, folder, error);
}

char *shotseg_split(shotseg_context *context, const shotseg_source *source, const shotseg_result *result,
                    const char *folder, shotseg_error *error) {
    AUTO_COPY copy = {0};
    json_auto_t *manifest = given(folder, error) && copy_attached(&copy, context, source, result, true, error)
                                ? ss_make_clips(context, copy.result, folder, error)
                                : NULL;
    char *text = manifest ? json_dumps(manifest, JSON_INDENT(1) | JSON_REAL_PRECISION(15)) : NULL;
    if (manifest && !text)
        ss_out_of_memory(error);
    return text;
}

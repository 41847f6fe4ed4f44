/* What is made of a result besides lists: clean ranges, stills, storyboards and clips. */
#include "job/outputs.h"

#include "decode/source/file_kind.h"
#include "job/measure.h"
#include "job/observers.h"
#include "job/options/saved.h"
#include "job/public_call.h"
#include "result/scenes.h"

/* A sequence is named by its folder, by one of its images, or by a pattern. */
static void add_images(GPtrArray *inputs, const char *sequence) {
    g_autofree char *folder =
        g_file_test(sequence, G_FILE_TEST_IS_DIR) ? g_strdup(sequence) : g_path_get_dirname(sequence);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing)
        return;
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing))
        if (ss_named_as_image(name))
            g_ptr_array_add(inputs, g_build_filename(folder, name, NULL));
}

char **ss_input_files(const shotseg_context *context, const shotseg_video *video, const char *saved) {
    GPtrArray *inputs = g_ptr_array_new();
    const char *const files[] = {video && !video->source ? video->path : NULL, saved, context->options.model,
                                 context->settings.describe.cascade};
    for (size_t i = 0; i < SS_COUNT(files); i++)
        if (files[i])
            g_ptr_array_add(inputs, g_strdup(files[i]));
    for (size_t i = 0; video && video->parts && video->parts[i]; i++)
        g_ptr_array_add(inputs, g_strdup(video->parts[i]));
    if (video && video->path && (video->sequence || context->options.sequence))
        add_images(inputs, video->path);
    g_ptr_array_add(inputs, NULL);
    return (char **)g_ptr_array_free(inputs, FALSE);
}

OutputGuard ss_context_guard(const shotseg_context *context, const char *const *inputs) {
    return (OutputGuard){inputs, .force = context->settings.force, context->options.on_log, context->options.user};
}

static StoryboardSettings storyboard_settings(const shotseg_context *context, char **inputs) {
    StoryboardSettings settings = context->settings.storyboard;
    settings.guard = ss_context_guard(context, (const char *const *)inputs);
    settings.selection = context->settings.selection;
    settings.hardware = context->options;
    settings.watch = ss_context_watch(context, "stills");
    return settings;
}

static SplitSettings split_settings(const shotseg_context *context, char **inputs) {
    SplitSettings settings = context->settings.split;
    settings.guard = ss_context_guard(context, (const char *const *)inputs);
    settings.limits = context->settings.limits;
    settings.selection = context->settings.selection;
    settings.threads = context->options.threads;
    settings.watch = ss_context_watch(context, "frames");
    return settings;
}

bool ss_make_storyboard(const shotseg_context *context, const shotseg_result *result, const char *folder,
                        shotseg_error *error) {
    g_auto(GStrv) inputs = ss_input_files(context, &result->video, NULL);
    const StoryboardSettings settings = storyboard_settings(context, inputs);
    return ss_storyboard(result, &settings, folder, error);
}

/* A saved result's video is read for the measures only where they are likely to be used: in a data set. */
static bool prepare_measures(const shotseg_context *context, shotseg_result *result, const char *folder,
                             shotseg_error *error) {
    const Settings *settings = &context->settings;
    const Option *limit = ss_first_changed(settings, FOR_RANGES);
    if (result->chosen.count && limit)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "the clips are chosen already, so --%s cannot apply",
                       limit->about.name);
    if (result->chosen.count)
        return true;
    const bool for_training = ss_shape_changes_pictures(&settings->split.shape) || ss_names_webdataset(folder);
    if (!ss_limits_need_scores(&settings->limits) && (!for_training || settings->dry_run))
        return true;
    return ss_measure_for_clips(context, result, true, error);
}

json_t *ss_make_clips(const shotseg_context *context, shotseg_result *result, const char *folder,
                      shotseg_error *error) {
    if (!prepare_measures(context, result, folder, error))
        return NULL;
    g_auto(GStrv) inputs = ss_input_files(context, &result->video, result->origin.path);
    const SplitSettings settings = split_settings(context, inputs);
    AUTO_RESULT *scenes = NULL;
    if (settings.selection.by == BY_SCENE) {
        result = scenes = ss_scenes_as_shots(result, false, error);
        if (!scenes)
            return NULL;
    }
    if (context->settings.dry_run)
        return ss_split_preview(result, &settings, error);
    json_t *manifest = ss_split(result, &settings, folder, error);
    const json_t *warnings = json_object_get(manifest, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        ss_log(context, "%s", json_string_value(json_array_get(warnings, i)));
    return manifest;
}

/* `video` is NULL unless the caller has named it. */
static bool plan_output(shotseg_context *context, const shotseg_video *video, const char *saved,
                        const shotseg_output *output, shotseg_error *error) {
    g_auto(GStrv) inputs = ss_input_files(context, video, saved);
    const bool storyboard = g_strcmp0(output->format, SHOTSEG_OUTPUT_STORYBOARD) == 0;
    const bool split = g_strcmp0(output->format, SHOTSEG_OUTPUT_SPLIT) == 0;
    if (!storyboard && !split) {
        const Format *format = ss_output_format(output, error);
        if (!format)
            return false;
        context->settings.scores |= ss_format_uses_scores(format);
        return ss_check_list(context, output->path, (const char *const *)inputs, saved, error);
    }
    if (!ss_check_given(output->path, error))
        return false;
    if (video && !ss_check_rereadable(video, error))
        return false;
    context->settings.scores = true;
    context->settings.early_stills |= storyboard;
    if (saved) /* nothing long is done before the real call makes the same checks */
        return true;
    if (storyboard) {
        const StoryboardSettings settings = storyboard_settings(context, inputs);
        return ss_storyboard_check(&settings, output->path, error);
    }
    const SplitSettings settings = split_settings(context, inputs);
    return context->settings.dry_run ? true : ss_split_check(video, &settings, output->path, error);
}

bool shotseg_plan(shotseg_context *context, const shotseg_source *source, const char *saved,
                  const shotseg_output *outputs, size_t count, shotseg_error *error) {
    PUBLIC_CALL;
    if (!shotseg_prepare(context, error))
        return false;
    if (count && !ss_check_given(outputs, error))
        return false;
    OpenedSource opened;
    shotseg_video place;
    if (source && !ss_open_callers_source(source, &opened, &place, error))
        return false;
    if (context->settings.selection.by == BY_SCENE && !saved)
        ss_add_description(&context->settings, "scenes");
    for (size_t i = 0; i < count; i++)
        if (!plan_output(context, source ? &place : NULL, saved, &outputs[i], error))
            return false;
    return true;
}

static bool plan_clean_ranges(const shotseg_context *context, const shotseg_result *result, Ranges *ranges,
                              shotseg_error *error) {
    RangeLimits limits = context->settings.limits;
    limits.clean = true;
    AUTO_VIEW view;
    if (!ss_select(&view, result, context->settings.selection, error))
        return false;
    if (!ss_plan_ranges(ranges, &view, &result->log, &limits))
        return ss_out_of_memory(error);
    return true;
}

bool shotseg_clips(shotseg_context *context, const shotseg_result *result,
                   bool (*on_clip)(void *user, const shotseg_clip *clip), void *user, shotseg_error *error) {
    if (!result || !on_clip)
        return ss_check_given(NULL, error);
    if (!shotseg_prepare(context, error))
        return false;
    if (!ss_check_limits_apply(context, result, error))
        return false;
    Ranges ranges = {0};
    bool going = plan_clean_ranges(context, result, &ranges, error);
    for (size_t i = 0; going && i < ranges.count; i++)
        if (!on_clip(user, &ranges.items[i]))
            going = ss_fail(error, SHOTSEG_ERROR_CANCELLED, "cancelled");
    free(ranges.items);
    return going;
}

bool shotseg_stills(shotseg_context *context, const shotseg_source *source, const shotseg_result *result,
                    bool (*on_still)(void *user, const shotseg_still *still), void *user, shotseg_error *error) {
    PUBLIC_CALL;
    if (!on_still)
        return ss_check_given(NULL, error);
    OpenedSource opened;
    AUTO_RESULT *attached = ss_attached_clone(context, source, &opened, result, true, error);
    if (!attached)
        return false;
    const StoryboardSettings settings = storyboard_settings(context, NULL);
    AUTO_VIEW view;
    if (!ss_select(&view, attached, settings.selection, error))
        return false;
    const bool encode = ss_option_given(&context->settings, "image-format");
    return ss_each_still(&view, &settings, encode, on_still, user, error);
}

bool shotseg_storyboard(shotseg_context *context, const shotseg_source *source, const shotseg_result *result,
                        const char *folder, shotseg_error *error) {
    PUBLIC_CALL;
    if (!ss_check_given(folder, error))
        return false;
    OpenedSource opened;
    AUTO_RESULT *attached = ss_attached_clone(context, source, &opened, result, true, error);
    if (!attached)
        return false;
    if (!ss_describe_if_asked(context, attached, error))
        return false;
    return ss_make_storyboard(context, attached, folder, error);
}

char *shotseg_split(shotseg_context *context, const shotseg_source *source, const shotseg_result *result,
                    const char *folder, shotseg_error *error) {
    PUBLIC_CALL;
    if (!ss_check_given(folder, error))
        return NULL;
    OpenedSource opened;
    AUTO_RESULT *attached = ss_attached_clone(context, source, &opened, result, true, error);
    if (!attached)
        return NULL;
    json_auto_t *manifest = ss_make_clips(context, attached, folder, error);
    if (!manifest)
        return NULL;
    char *text = json_dumps(manifest, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    if (!text)
        ss_out_of_memory(error);
    return text;
}

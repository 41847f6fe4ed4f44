#include "base/text.h"
#include "decode/source/bytes.h"
#include "export/clips/manifest.h"
#include "export/clips/picture/encoder_choice.h"
#include "export/clips/shards/webdataset.h"
#include "result/shots.h"

static const char *const MANIFESTS[] = {JSON_MANIFEST, CSV_MANIFEST, NULL};

bool ss_split_carry_on(const Split *split, int64_t frame, shotseg_error *error) {
    const shotseg_span span = ss_result_span(split->result);
    return ss_progress(&split->settings->watch, frame - span.start.frame, span.end.frame - span.start.frame, error);
}

void ss_split_warn(Split *split, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments), *printable = ss_printable(sentence);
    va_end(arguments);
    json_object_set_new(split->warnings, printable, json_true());
}

OutputSet ss_clips_set(const shotseg_video *video, OutputGuard guard) {
    OutputSet set = {"clips", .adopt = ss_adopt_clips, .guard = guard};
    if (video) {
        set.source = video->path;
        set.fingerprint = video->fingerprint;
        set.shared_names = MANIFESTS;
    }
    return set;
}

static OutputSet set_of(const shotseg_video *video, const SplitSettings *settings) {
    OutputSet set = ss_clips_set(settings->owns_folder ? NULL : video, settings->guard);
    set.redo_needs_force = !settings->owns_folder;
    return set;
}

bool ss_names_webdataset(const char *path) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".tar") && !g_file_test(path, G_FILE_TEST_IS_DIR);
}

static bool check_shape(const SplitSettings *settings, shotseg_error *error) {
    const WantedSize size = settings->shape.size;
    if (settings->copy && ss_size_is_set(size))
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "--copy does not encode, so it takes no --size");
    if (size.height && settings->shape.aspect.num)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT,
                       "a --size of two numbers has its own aspect, so takes no --aspect");
    if (size.width % 2 || size.height % 2 || size.longer_side % 2 || size.shorter_side % 2)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "the --size of clips must be even, as subsampled colour needs");
    return true;
}

bool ss_check_split_settings(const SplitSettings *settings, shotseg_error *error) {
    if (!check_shape(settings, error))
        return false;
    if (!settings->copy && !ss_find_video_encoder(settings, error))
        return false;
    return ss_check_leave_out(settings->selection.leave_out, error);
}

/* The caller's series, or a new one that `own` then holds. NULL on failure. */
static ShardSeries *current_series(const SplitSettings *settings, const char *path, ShardSeries **own,
                                   shotseg_error *error) {
    if (settings->series)
        return ss_series_update(settings->series, error) ? settings->series : NULL;
    *own = ss_series_open(path, settings->shard_megabytes > 0, error);
    return *own;
}

static bool check_output_kind(const SplitSettings *settings, const char *path, shotseg_error *error) {
    if (settings->shard_megabytes > 0 && !ss_names_webdataset(path))
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "--max-shard-size needs an output whose name ends in .tar");
    return true;
}

bool ss_split_check(const shotseg_video *place, const SplitSettings *settings, const char *folder,
                    shotseg_error *error) {
    if (!ss_check_split_settings(settings, error))
        return false;
    if (!check_output_kind(settings, folder, error))
        return false;
    shotseg_video video = place ? *place : (shotseg_video){0};
    char fingerprint[FINGERPRINT_SIZE];
    if (place && ss_fingerprint(place, fingerprint))
        video.fingerprint = fingerprint;
    if (ss_names_webdataset(folder)) {
        g_autoptr(ShardSeries) own = NULL;
        const ShardSeries *series = current_series(settings, folder, &own, error);
        return series ? ss_check_webdataset(series, place ? &video : NULL, settings, NULL, error) : false;
    }
    const OutputSet set = set_of(&video, settings);
    return ss_folder_check(folder, &set, MANIFESTS, error);
}

static bool check_names(const Split *split, shotseg_error *error) {
    for (size_t i = 0; MANIFESTS[i]; i++)
        if (!ss_folder_check_name(split->folder, MANIFESTS[i], error))
            return false;
    for (size_t i = 0; i < split->clips.count; i++)
        if (!ss_folder_check_name(split->folder, split->clips.items[i].name, error))
            return false;
    return true;
}

/* A shard's clips are staged in the folder that holds it, and nothing is committed there. */
static bool open_output(Split *split, const char *path, shotseg_error *error) {
    const shotseg_video *video = &split->result->video;
    const OutputSet set = set_of(video, split->settings);
    if (split->series) {
        if (!ss_check_webdataset(split->series, video, split->settings, split, error))
            return false;
        g_autofree char *parent = g_path_get_dirname(path);
        return ss_folder_open(split->folder, parent, &(OutputSet){"samples"}, error);
    }
    if (!ss_folder_open(split->folder, path, &set, error))
        return false;
    return check_names(split, error);
}

static bool make_clips(Split *split, const char *path, shotseg_error *error) {
    if (!ss_edit_clock(&split->clock, &split->result->video, NULL, error))
        return false;
    if (!ss_plan_clips(split, error))
        return false;
    if (!open_output(split, path, error))
        return false;
    return split->settings->copy ? ss_copy_clips(split, error) : ss_encode_clips(split, error);
}

/* Returns the manifest, or NULL. */
static json_t *publish(Split *split, shotseg_error *error) {
    json_auto_t *manifest = ss_manifest_json(split);
    if (!manifest) {
        ss_out_of_memory(error);
        return NULL;
    }
    if (split->series)
        return ss_add_to_webdataset(split->series, split, manifest, error) ? json_incref(manifest) : NULL;
    if (!ss_write_manifests(split->folder, manifest, error))
        return NULL;
    if (!ss_folder_commit(split->folder, error))
        return NULL;
    return json_incref(manifest);
}

json_t *ss_split(const shotseg_result *result, const SplitSettings *settings, const char *folder,
                 shotseg_error *error) {
    if (!ss_check_split_settings(settings, error))
        return NULL;
    if (!check_output_kind(settings, folder, error))
        return NULL;
    g_autoptr(ShardSeries) own_series = NULL;
    ShardSeries *series = NULL;
    if (ss_names_webdataset(folder)) {
        series = current_series(settings, folder, &own_series, error);
        if (!series)
            return NULL;
    }
    AUTO_VIEW view;
    if (!ss_select(&view, result, settings->selection, error))
        return NULL;
    OutputFolder output = {0};
    Split split = {&view, settings, &output, .warnings = json_object(), .series = series};
    json_t *manifest = NULL;
    if (make_clips(&split, folder, error))
        manifest = publish(&split, error);
    ss_folder_close(&output);
    ss_split_free(&split);
    return manifest;
}

void ss_split_free(Split *split) {
    for (size_t i = 0; i < split->clips.count; i++) {
        g_free(split->clips.items[i].name);
        g_free(split->clips.items[i].staged);
    }
    json_decref(split->warnings);
    ss_log_free(&split->own_times);
    free(split->clips.items);
    free(split->left_out.items);
}

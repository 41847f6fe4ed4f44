#include "export/clips/manifest.h"

#include "base/text.h"
#include "export/lists/tags.h"
#include "result/clip_json.h"
#include "result/json.h"
#include "result/near_misses.h"

static const char FORMAT[] = "shotseg-clips/1";

/* What a manifest says once of each video. */
static const char *const VIDEO_MEMBERS[] = {"video", "complete", "copied", "left_out", "warnings"};

static const char *const COLUMNS[] = {"file",      "source",     "shot",     "part",         "start_frame",
                                      "end_frame", "start_time", "end_time", "early_frames", "late_frames",
                                      "timecode",  "title",      "note",     "description",  "source_escaped",
                                      "risk",      "blur",       "movement", "overlay",      "phash"};

/* What a trainer would otherwise have to open the file for. */
static void add_shape(json_t *object, const Split *split, const Clip *clip) {
    const ClipShape *shape = &split->settings->shape;
    if (!ss_shape_changes_pictures(shape) && !shape->frames)
        return;
    const shotseg_ratio rate = shape->fps.num ? shape->fps : split->clock.rate;
    json_object_set_new(object, "width", json_integer(clip->width));
    json_object_set_new(object, "height", json_integer(clip->height));
    json_object_set_new(object, "frames", json_integer(ss_clip_frames(split, clip)));
    json_object_set_new(object, "fps", json_real((double)rate.num / rate.den));
}

static json_t *clip_json(const Split *split, const Clip *clip) {
    json_t *object = ss_set_path(json_object(), "file", clip->name);
    ss_set_path(object, "source", split->result->video.path);
    json_object_set_new(object, "shot", json_integer((json_int_t)clip->range.shot + 1));
    json_object_set_new(object, "part", json_integer(clip->range.part));
    ss_with_span(object, clip->held.start, clip->held.end);
    json_object_set_new(object, "early_frames", json_integer(clip->wanted.start.frame - clip->held.start.frame));
    json_object_set_new(object, "late_frames", json_integer(clip->held.end.frame - clip->wanted.end.frame));
    shotseg_clip measures = clip->range;
    if (clip->held.start.frame < clip->wanted.start.frame || clip->held.end.frame > clip->wanted.end.frame)
        measures.risk = ss_risk(split->result, clip->held);
    ss_add_clip_measures(object, &measures);
    add_shape(object, split, clip);
    if (split->clock.stated)
        json_object_set_new(object, "timecode", json_string(ss_timecode_at(&split->clock, clip->held.start).text));
    json_auto_t *text = ss_shot_text(split->result, clip->shot);
    for (const char *const *key = (const char *[]){"title", "note", "description", NULL}; *key; key++)
        if (*ss_text_of(text, *key))
            json_object_set(object, *key, json_object_get(text, *key));
    return object;
}

json_t *ss_manifest_json(const Split *split) {
    json_auto_t *clips = json_array(), *left_out = json_array(), *warnings = json_array();
    int failures = !split->warnings;
    for (void *at = json_object_iter(split->warnings); at; at = json_object_iter_next(split->warnings, at))
        failures |= json_array_append_new(warnings, json_string(json_object_iter_key(at)));
    for (size_t i = 0; i < split->clips.count; i++)
        failures |= json_array_append_new(clips, clip_json(split, &split->clips.items[i]));
    for (size_t i = 0; i < split->left_out.count; i++)
        failures |= json_array_append_new(left_out, json_integer((json_int_t)split->left_out.items[i] + 1));
    if (failures)
        return NULL;
    return json_pack("{ss so sb sb sO sO sO}", "format", FORMAT, "video", ss_video_json(&split->result->video),
                     "complete", split->result->complete, "copied", split->settings->copy, "clips", clips, "left_out",
                     left_out, "warnings", warnings);
}

/* The manifest that the folder has now; NULL if it has none. */
static json_t *read_manifest(const OutputFolder *folder) {
    g_autofree char *path = g_build_filename(folder->path, JSON_MANIFEST, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    json_auto_t *manifest = json_load_file(path, 0, NULL);
    return strcmp(ss_text_of(manifest, "format"), FORMAT) == 0 ? json_incref(manifest) : NULL;
}

char *ss_path_in_json(const json_t *object, const char *key) {
    g_autofree char *escaped_key = g_strconcat(key, "_escaped", NULL);
    char *exact = g_uri_unescape_string(json_string_value(json_object_get(object, escaped_key)), NULL);
    return exact ? exact : g_strdup(ss_text_of(object, key));
}

void ss_adopt_clips(OutputFolder *folder, void *unused) {
    (void)unused;
    json_auto_t *manifest = read_manifest(folder);
    if (!manifest)
        return;
    const json_t *video = json_object_get(manifest, "video"), *clips = json_object_get(manifest, "clips");
    ss_folder_adopt(folder, JSON_MANIFEST, NULL, NULL);
    ss_folder_adopt(folder, CSV_MANIFEST, NULL, NULL);
    for (size_t i = 0; i < json_array_size(clips); i++) {
        const json_t *clip = json_array_get(clips, i);
        g_autofree char *name = ss_path_in_json(clip, "file"), *source = ss_path_in_json(clip, "source");
        const bool of_that_video = strcmp(ss_text_of(clip, "source"), ss_text_of(video, "path")) == 0;
        ss_folder_adopt(folder, name, source, of_that_video ? ss_text_of(video, "fingerprint") : NULL);
    }
}

/* The old clips that stay: those of other videos, unless a new clip takes their name or they have been deleted. */
static json_t *clips_that_stay(const OutputFolder *folder, const json_t *old, const json_t *own) {
    const json_t *old_clips = json_object_get(old, "clips"), *new_clips = json_object_get(own, "clips");
    g_autoptr(GHashTable) new_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < json_array_size(new_clips); i++)
        g_hash_table_add(new_names, ss_path_in_json(json_array_get(new_clips, i), "file"));
    json_t *clips = json_array();
    for (size_t i = 0; i < json_array_size(old_clips); i++) {
        json_t *clip = json_array_get(old_clips, i);
        g_autofree char *name = ss_path_in_json(clip, "file"), *path = g_build_filename(folder->path, name, NULL);
        const bool replaced = g_hash_table_contains(new_names, name);
        if (!replaced && ss_folder_lists_for_other(folder, name) && g_file_test(path, G_FILE_TEST_EXISTS))
            json_array_append(clips, clip);
    }
    return clips;
}

static json_t *video_entry(const json_t *manifest) {
    json_t *entry = json_object();
    for (size_t i = 0; i < SS_COUNT(VIDEO_MEMBERS); i++)
        json_object_set(entry, VIDEO_MEMBERS[i], json_object_get(manifest, VIDEO_MEMBERS[i]));
    return entry;
}

/* An entry for each video of the old manifest that has one of these clips. */
static json_t *videos_of(const json_t *clips, const json_t *old) {
    g_autoptr(GHashTable) sources = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(clips); i++)
        g_hash_table_add(sources, (char *)ss_text_of(json_array_get(clips, i), "source"));
    const json_t *listed = json_object_get(old, "videos");
    json_t *videos = json_array();
    for (size_t i = 0; i < SS_MAX(json_array_size(listed), 1); i++) {
        const json_t *entry = listed ? json_array_get(listed, i) : old;
        if (g_hash_table_contains(sources, ss_text_of(json_object_get(entry, "video"), "path")))
            json_array_append_new(videos, video_entry(entry));
    }
    return videos;
}

/* With several videos, `videos` has an entry for each, and the members at the top are of the last. */
static json_t *merged_manifest(const OutputFolder *folder, json_t *own) {
    json_auto_t *old = read_manifest(folder), *clips = clips_that_stay(folder, old, own);
    if (!json_array_size(clips))
        return json_incref(own);
    json_auto_t *merged = json_copy(own), *videos = videos_of(clips, old);
    int failures = json_array_append_new(videos, video_entry(own));
    failures |= json_array_extend(clips, json_object_get(own, "clips"));
    failures |= json_object_set(merged, "clips", clips);
    failures |= json_object_set(merged, "videos", videos);
    return failures ? NULL : json_incref(merged);
}

static void write_cell(FILE *stream, const json_t *clip, const char *key) {
    const json_t *value = json_object_get(clip, key);
    if (json_is_integer(value)) {
        fprintf(stream, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (json_is_real(value)) {
        fprintf(stream, "%.6f", json_real_value(value));
    } else {
        g_autofree char *text = ss_path_in_json(clip, key);
        ss_write_csv_cell(stream, text);
    }
}

static bool write_table(OutputFolder *folder, const json_t *clips, shotseg_error *error) {
    FILE *stream = ss_folder_create(folder, CSV_MANIFEST, error);
    if (!stream)
        return false;
    for (size_t column = 0; column < SS_COUNT(COLUMNS); column++)
        fprintf(stream, "%s%c", COLUMNS[column], column + 1 < SS_COUNT(COLUMNS) ? ',' : '\n');
    for (size_t row = 0; row < json_array_size(clips); row++)
        for (size_t column = 0; column < SS_COUNT(COLUMNS); column++) {
            write_cell(stream, json_array_get(clips, row), COLUMNS[column]);
            fputc(column + 1 < SS_COUNT(COLUMNS) ? ',' : '\n', stream);
        }
    return ss_folder_finish(folder, CSV_MANIFEST, stream, error);
}

bool ss_write_manifests(OutputFolder *folder, json_t *own, shotseg_error *error) {
    if (!ss_folder_lock(folder, error))
        return false;
    json_auto_t *manifest = merged_manifest(folder, own);
    if (!manifest)
        return ss_out_of_memory(error);
    if (!write_table(folder, json_object_get(manifest, "clips"), error))
        return false;
    return ss_folder_write_json(folder, JSON_MANIFEST, json_incref(manifest), error);
}

#include "base/text.h"
#include "export/clips/clips.h"
#include "export/clips/picture/encoder_choice.h"
#include "export/lists/tags.h"
#include "result/json.h"
#include "result/leave_out.h"
#include "result/shots.h"

#include <inttypes.h>
#include <sys/stat.h>

static const char JSON_MANIFEST[] = "manifest.json", CSV_MANIFEST[] = "manifest.csv";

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

static bool may_write(const char *folder, const char *name, const SplitSettings *settings, const char *video,
                      shotseg_error *error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct stat target, source;
    if (lstat(path, &target) != 0)
        return true;
    if (video && stat(video, &source) == 0 && source.st_dev == target.st_dev && source.st_ino == target.st_ino)
        return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: the output would replace the input", path);
    return settings->force || ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: exists already; --force replaces it", path);
}

bool ss_split_check(const SplitSettings *settings, const char *folder, shotseg_error *error) {
    return (settings->copy || ss_find_video_encoder(settings, error)) &&
           ss_check_leave_out(settings->leave_out, error) && may_write(folder, JSON_MANIFEST, settings, NULL, error) &&
           may_write(folder, CSV_MANIFEST, settings, NULL, error) && ss_folder_check(folder, error);
}

static bool may_write_clips(const Split *split, const char *folder, shotseg_error *error) {
    for (size_t i = 0; i < split->clips.count; i++)
        if (!may_write(folder, split->clips.items[i].name, split->settings, split->result->video.path, error))
            return false;
    return true;
}

static int64_t early_frames(const Clip *clip) {
    return clip->wanted.start.frame - clip->held.start.frame;
}

static int64_t late_frames(const Clip *clip) {
    return clip->held.end.frame - clip->wanted.end.frame;
}

static json_t *clip_json(const Split *split, const Clip *clip) {
    json_t *object =
        json_pack("{so so sI si}", "file", ss_text_json(clip->name), "source", ss_text_json(split->result->video.path),
                  "shot", (json_int_t)clip->shot + 1, "part", clip->part);
    json_object_update_new(ss_with_span(object, clip->held.start, clip->held.end),
                           json_pack("{sI sI}", "early_frames", (json_int_t)early_frames(clip), "late_frames",
                                     (json_int_t)late_frames(clip)));
    if (split->clock.stated)
        json_object_set_new(object, "timecode", json_string(ss_timecode_at(&split->clock, clip->held.start).text));
    json_auto_t *text = ss_shot_text(split->result, clip->shot);
    for (const char *const *key = (const char *[]){"title", "note", "description", NULL}; *key; key++)
        if (*ss_text_of(text, *key))
            json_object_set(object, *key, json_object_get(text, *key));
    return object;
}

static json_t *manifest_json(const Split *split) {
    json_auto_t *clips = json_array(), *left_out = json_array(), *warnings = json_array();
    int failures = !split->warnings;
    for (void *at = json_object_iter(split->warnings); at; at = json_object_iter_next(split->warnings, at))
        failures |= json_array_append_new(warnings, json_string(json_object_iter_key(at)));
    for (size_t i = 0; i < split->clips.count; i++)
        failures |= json_array_append_new(clips, clip_json(split, &split->clips.items[i]));
    for (size_t i = 0; i < split->left_out.count; i++)
        failures |= json_array_append_new(left_out, json_integer((json_int_t)split->left_out.items[i] + 1));
    return failures ? NULL
                    : json_pack("{ss so sb sb sO sO sO}", "format", "shotseg-clips/1", "video",
                                ss_video_json(&split->result->video), "complete", split->result->complete, "copied",
                                split->settings->copy, "clips", clips, "left_out", left_out, "warnings", warnings);
}

static bool write_table(Split *split, shotseg_error *error) {
    FILE *stream = ss_folder_create(split->folder, CSV_MANIFEST, error);
    if (!stream)
        return false;
    g_autofree char *escaped = ss_escaped_path(split->result->video.path);
    fputs("file,source,shot,part,start_frame,end_frame,start_time,end_time,early_frames,late_frames,timecode,"
          "title,note,description,source_escaped\n",
          stream);
    for (size_t i = 0; i < split->clips.count; i++) {
        const Clip *clip = &split->clips.items[i];
        ss_write_csv_cell(stream, clip->name);
        fputc(',', stream);
        ss_write_csv_cell(stream, split->result->video.path);
        fprintf(stream, ",%zu,%d,%" PRId64 ",%" PRId64 ",%.6f,%.6f,%" PRId64 ",%" PRId64 ",", clip->shot + 1,
                clip->part, clip->held.start.frame, clip->held.end.frame, clip->held.start.time, clip->held.end.time,
                early_frames(clip), late_frames(clip));
        ss_write_csv_cell(stream, split->clock.stated ? ss_timecode_at(&split->clock, clip->held.start).text : "");
        ss_write_text_cells(stream, split->result, clip->shot);
        fputc(',', stream);
        ss_write_csv_cell(stream, escaped ? escaped : "");
        fputc('\n', stream);
    }
    return ss_folder_finish(split->folder, CSV_MANIFEST, stream, error);
}

json_t *ss_split(const shotseg_result *result, const SplitSettings *settings, const char *folder,
                 shotseg_error *error) {
    OutputFolder output = {0};
    shotseg_result view;
    Split split = {&view, settings, &output, .warnings = json_object()};
    json_t *manifest = NULL;
    if (ss_leave_out(&view, result, settings->leave_out, error) && ss_split_check(settings, folder, error) &&
        ss_edit_clock(&split.clock, &result->video, NULL, error) && ss_plan_clips(&split, error) &&
        may_write_clips(&split, folder, error) && ss_folder_open(&output, folder, error) &&
        (settings->copy ? ss_copy_clips : ss_encode_clips)(&split, error) && write_table(&split, error)) {
        manifest = manifest_json(&split);
        if (!ss_folder_write_json(&output, JSON_MANIFEST, json_incref(manifest), error) ||
            !ss_folder_commit(&output, error))
            g_clear_pointer(&manifest, json_decref);
    }
    ss_folder_close(&output);
    for (size_t i = 0; i < split.clips.count; i++) {
        g_free(split.clips.items[i].name);
        g_free(split.clips.items[i].staged);
    }
    json_decref(split.warnings);
    ss_view_free(&view);
    free(split.clips.items);
    free(split.left_out.items);
    return manifest;
}

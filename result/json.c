#include "result/json.h"

#include "base/error.h"
#include "base/text.h"
#include "result/frame_log.h"
#include "result/saved/fields.h"
#include "result/segments.h"
#include "result/shots.h"

#include <errno.h>
#include <glib.h>
#include <math.h>

json_t *ss_text_json(const char *bytes) {
    if (!bytes)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(bytes, -1);
    return json_string(valid);
}

json_t *ss_set_path(json_t *object, const char *key, const char *path) {
    json_object_set_new(object, key, ss_text_json(path));
    g_autofree char *escaped = ss_escaped_path(path), *escaped_key = g_strconcat(key, "_escaped", NULL);
    if (escaped)
        json_object_set_new(object, escaped_key, json_string(escaped));
    return object;
}

static json_t *ratio(shotseg_ratio value) {
    return json_sprintf("%d/%d", value.num, value.den);
}

static double microseconds(double seconds) {
    return round(seconds * 1e6) / 1e6;
}

json_t *ss_with_span(json_t *object, shotseg_position start, shotseg_position end) {
    json_object_update_new(object, json_pack("{sI sI sf sf sI sI}", "start_frame", (json_int_t)start.frame, "end_frame",
                                             (json_int_t)end.frame, "start_time", microseconds(start.time), "end_time",
                                             microseconds(end.time), "start_pts", (json_int_t)start.pts, "end_pts",
                                             (json_int_t)end.pts));
    return object;
}

/* Each is left out where it says nothing. */
static void add_editing_facts(json_t *object, const shotseg_video *video) {
    if (video->audio_channels)
        json_object_set_new(object, "audio_channels", json_integer(video->audio_channels));
    if (video->video_tracks > 1) {
        json_object_set_new(object, "video_tracks", json_integer(video->video_tracks));
        json_object_set_new(object, "stream_index", json_integer(video->stream_index));
        json_object_set_new(object, "audio_index", json_integer(video->audio_index));
    }
    if (video->variable_rate && video->usual_frame_rate.num)
        json_object_set_new(object, "usual_frame_rate", ratio(video->usual_frame_rate));
    if (video->file_frame_rate.num)
        json_object_set_new(object, "file_frame_rate", ratio(video->file_frame_rate));
    if (video->title)
        json_object_set_new(object, "title", ss_text_json(video->title));
    if (video->date)
        json_object_set_new(object, "date", ss_text_json(video->date));
    if (video->rights)
        json_object_set_new(object, "rights", ss_text_json(video->rights));
}

json_t *ss_video_json(const shotseg_video *video) {
    json_t *object = json_object();
    ss_set_path(object, "path", video->path);
    json_object_set_new(object, "width", json_integer(video->width));
    json_object_set_new(object, "height", json_integer(video->height));
    json_object_set_new(object, "frames", json_integer(video->frames));
    json_object_set_new(object, "frame_rate", ratio(video->frame_rate));
    json_object_set_new(object, "duration", json_real(microseconds(video->duration)));
    json_object_set_new(object, "variable_rate", json_boolean(video->variable_rate));
    json_object_set_new(object, "time_base", ratio(video->time_base));
    json_object_set_new(object, "first_pts", json_integer(video->first_pts));
    json_object_set_new(object, "timecode", ss_text_json(video->timecode));
    json_object_set_new(object, "reel", ss_text_json(video->reel));
    json_object_set_new(object, "pixel_aspect", ratio(video->pixel_aspect));
    json_object_set_new(object, "rotation", json_integer(video->rotation));
    json_object_set_new(object, "codec", ss_text_json(video->codec));
    json_object_set_new(object, "stream", json_integer(video->stream));
    json_object_set_new(object, "sequence", json_boolean(video->sequence));
    json_object_set_new(object, "audio_tracks", json_integer(video->audio_tracks));
    json_object_set_new(object, "fingerprint", ss_text_json(video->fingerprint));
    if (video->mirrored)
        json_object_set_new(object, "mirrored", json_true());
    if (video->clock_start != 0 || video->first_pts)
        json_object_set_new(object, "clock_start", json_real(microseconds(video->clock_start)));
    if (video->parts)
        json_object_set_new(object, "parts_escaped", json_array());
    for (size_t i = 0; video->parts && video->parts[i]; i++) {
        g_autofree char *escaped = g_uri_escape_string(video->parts[i], "/ ", TRUE);
        json_array_append_new(json_object_get(object, "parts_escaped"), json_string(escaped));
    }
    add_editing_facts(object, video);
    ss_save_extra(object, video->extra);
    return object;
}

json_t *ss_transition_json(const shotseg_transition *transition) {
    json_t *object = json_pack("{ss}", "type", shotseg_transition_name(transition->type));
    json_object_set_new(ss_with_span(object, transition->start, transition->end), "confidence",
                        json_real(round(transition->confidence * 1e3) / 1e3));
    ss_save_extra(object, transition->extra);
    return object;
}

/* The JSON of item `index` of one of a result's lists. */
typedef json_t *ItemJson(const shotseg_result *result, size_t index);

static json_t *span_json(shotseg_span span) {
    return ss_with_span(json_object(), span.start, span.end);
}

static json_t *warning_json(const shotseg_result *result, size_t index) {
    return ss_text_json(result->warnings.items[index]);
}

static json_t *damage_json(const shotseg_result *result, size_t index) {
    return span_json(result->damage.items[index]);
}

static json_t *blank_json(const shotseg_result *result, size_t index) {
    return span_json(result->blanks.items[index]);
}

static json_t *dismissed_json(const shotseg_result *result, size_t index) {
    return span_json(result->dismissed.items[index]);
}

static json_t *transition_json(const shotseg_result *result, size_t index) {
    return ss_transition_json(&result->transitions.items[index]);
}

static json_t *near_miss_json(const shotseg_result *result, size_t index) {
    return ss_transition_json(&result->near_misses.list.items[index]);
}

static json_t *shot_json(const shotseg_result *result, size_t index) {
    const shotseg_shot *shot = &result->shots.items[index];
    json_auto_t *object = ss_with_span(json_object(), shot->start, shot->end);
    return ss_save_fields(object, &SHOT_FIELDS, shot) ? json_incref(object) : NULL;
}

static json_t *segment_json(const shotseg_result *result, size_t index) {
    const shotseg_segment *segment = &result->segments.items[index];
    json_auto_t *object = json_pack("{ss}", "type", shotseg_segment_name(segment->type));
    ss_with_span(object, segment->start, segment->end);
    return ss_save_extra(object, segment->extra) ? json_incref(object) : NULL;
}

static json_t *scene_json(const shotseg_result *result, size_t index) {
    const shotseg_scene *scene = &result->scenes.items[index];
    json_auto_t *object = ss_with_span(json_object(), scene->start, scene->end);
    json_object_update_new(object, json_pack("{sI sI sf ss*}", "first_shot", (json_int_t)scene->first_shot + 1,
                                             "last_shot", (json_int_t)scene->last_shot + 1, "confidence",
                                             round(scene->confidence * 1e3) / 1e3, "title", scene->title));
    return ss_save_extra(object, scene->extra) ? json_incref(object) : NULL;
}

static json_t *list_json(const shotseg_result *result, size_t count, ItemJson *item_json) {
    json_auto_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        if (json_array_append_new(list, item_json(result, i)) != 0)
            return NULL;
    return json_incref(list);
}

static json_t *programme_json(const shotseg_result *result) {
    const shotseg_span programme = shotseg_result_programme(result);
    return programme.start.frame < programme.end.frame ? span_json(programme) : json_null();
}

static json_t *run_json(const shotseg_result *result) {
    json_auto_t *object = json_object();
    return ss_save_fields(object, &RUN_FIELDS, &result->run) ? json_incref(object) : NULL;
}

json_t *ss_result_json(const shotseg_result *result) {
    errno = 0; /* ENOMEM tells of a member that could not be added, however deep it lies */
    json_auto_t *root = json_object();
    json_object_set_new(root, "format", json_string("shotseg/1"));
    json_object_set_new(root, "video", ss_video_json(&result->video));
    json_object_set_new(root, "complete", json_boolean(result->complete));
    json_object_set_new(root, "edited", json_boolean(result->edited));
    bool whole = errno != ENOMEM;
    whole &= !json_object_set_new(root, "warnings", list_json(result, result->warnings.count, warning_json));
    whole &= !json_object_set_new(root, "damage", list_json(result, result->damage.count, damage_json));
    whole &= !json_object_set_new(root, "shots", list_json(result, result->shots.count, shot_json));
    whole &= !json_object_set_new(root, "transitions", list_json(result, result->transitions.count, transition_json));
    whole &= errno != ENOMEM;
    whole &= !json_object_set_new(root, "settings", json_loads(result->settings, 0, NULL));
    whole &= !json_object_set_new(root, "run", run_json(result));
    if (result->segments_sought) {
        whole &= !json_object_set_new(root, "segments", list_json(result, result->segments.count, segment_json));
        whole &= !json_object_set_new(root, "programme", programme_json(result));
    }
    if (result->scenes.count)
        whole &= !json_object_set_new(root, "scenes", list_json(result, result->scenes.count, scene_json));
    if (result->blanks.count)
        whole &= !json_object_set_new(root, "blanks", list_json(result, result->blanks.count, blank_json));
    if (result->near_misses.origin == NEAR_MISSES_OWN)
        whole &= !json_object_set_new(root, "near_misses",
                                      list_json(result, result->near_misses.list.count, near_miss_json));
    if (result->dismissed.count)
        whole &= !json_object_set_new(root, "dismissed", list_json(result, result->dismissed.count, dismissed_json));
    if (!ss_keeps_steady_rate(result)) {
        const BoundarySums sums = ss_boundary_sums(result);
        whole &= !json_object_set_new(root, "boundary_sums",
                                      json_pack("[II]", (json_int_t)sums.frames, (json_int_t)sums.times));
    }
    whole &= ss_save_extra(root, result->extra);
    return whole && errno != ENOMEM ? json_incref(root) : NULL;
}

bool ss_print_json(FILE *stream, json_t *value, size_t flags, shotseg_error *error) {
    if (!value)
        return ss_out_of_memory(error);
    const int status =
        json_dumpf(value, stream, flags & JSON_REAL_PRECISION(31) ? flags : flags | JSON_REAL_PRECISION(15));
    fputc('\n', stream);
    json_decref(value);
    if (status != 0 && !ferror(stream)) /* a stream's failure shows when it is closed */
        return ss_out_of_memory(error);
    return true;
}

static const char *keep_text(shotseg_result *result, json_t *value, size_t flags) {
    free(result->text);
    result->text = value ? json_dumps(value, flags | JSON_ENCODE_ANY) : NULL;
    json_decref(value);
    return result->text;
}

char *shotseg_transition_json(const shotseg_transition *transition) {
    json_auto_t *object = ss_transition_json(transition);
    return json_dumps(object, JSON_REAL_PRECISION(15));
}

const char *shotseg_result_json(shotseg_result *result) {
    return keep_text(result, ss_result_json(result), JSON_INDENT(1) | JSON_REAL_PRECISION(15));
}

const char *shotseg_result_scores(shotseg_result *result) {
    return keep_text(result, ss_scores_json(&result->log), JSON_COMPACT | JSON_REAL_PRECISION(9));
}

bool ss_folder_write_json(OutputFolder *folder, const char *name, json_t *value, shotseg_error *error) {
    FILE *stream = ss_folder_create(folder, name, error);
    if (!stream) {
        json_decref(value);
        return false;
    }
    const bool printed = ss_print_json(stream, value, JSON_INDENT(1), error);
    if (!ss_folder_finish(folder, name, stream, error))
        return false;
    return printed;
}

#include "result/saved/chosen_clips.h"

#include "base/error.h"
#include "result/clip_json.h"
#include "result/shots.h"

#include <glib.h>
#include <math.h>

static const char *const SHOT_MEMBERS[] = {"start_frame", "end_frame", "start_pts", "end_pts", "content"};

static double number_of(const json_t *clip, const char *key) {
    return json_number_value(json_object_get(clip, key));
}

static bool has_frames(const json_t *clip) {
    const double start = number_of(clip, "start_frame"), end = number_of(clip, "end_frame");
    const bool whole = start == floor(start) && end == floor(end);
    return json_is_number(json_object_get(clip, "start_frame")) && whole && start >= 0 && end > start;
}

static int by_start(const void *a, const void *b) {
    const double left = number_of(*(json_t *const *)a, "start_frame");
    const double right = number_of(*(json_t *const *)b, "start_frame");
    return (left > right) - (left < right);
}

/* A new list; NULL on failure. */
static json_t *sorted_clips(const json_t *clips, shotseg_error *error) {
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(clips); i++) {
        if (!has_frames(json_array_get(clips, i))) {
            ss_set_error(error, SHOTSEG_ERROR_INPUT, "clips[%zu] needs a start_frame and a later end_frame", i);
            return NULL;
        }
        g_ptr_array_add(order, json_array_get(clips, i));
    }
    g_ptr_array_sort(order, by_start);
    json_auto_t *sorted = json_array();
    for (guint i = 0; i < order->len; i++) {
        const double start = number_of(order->pdata[i], "start_frame");
        if (i && start < number_of(order->pdata[i - 1], "end_frame")) {
            ss_set_error(error, SHOTSEG_ERROR_INPUT, "two clips overlap at frame %.0f; each frame can be in one",
                         start);
            return NULL;
        }
        if (json_array_append(sorted, order->pdata[i]) != 0) {
            ss_out_of_memory(error);
            return NULL;
        }
    }
    return json_incref(sorted);
}

static json_t *shot_of(const json_t *clip) {
    json_t *shot = json_object();
    for (size_t i = 0; i < SS_COUNT(SHOT_MEMBERS); i++) {
        json_t *value = json_object_get(clip, SHOT_MEMBERS[i]);
        if (value && !json_is_null(value))
            json_object_set(shot, SHOT_MEMBERS[i], value);
    }
    return shot;
}

/* A result needs a shot, so an empty choice gives one that is omitted. */
static json_t *shots_of(const json_t *clips) {
    if (!json_array_size(clips))
        return json_pack("[{si si sb}]", "start_frame", 0, "end_frame", 1, "omitted", true);
    json_auto_t *shots = json_array();
    for (size_t i = 0; i < json_array_size(clips); i++)
        if (json_array_append_new(shots, shot_of(json_array_get(clips, i))) != 0)
            return NULL;
    return json_incref(shots);
}

json_t *ss_clips_as_shots(json_t *root, shotseg_error *error) {
    if (!json_is_array(json_object_get(root, "clips"))) {
        ss_set_error(error, SHOTSEG_ERROR_INPUT, "clips must be a list");
        return NULL;
    }
    json_auto_t *clips = sorted_clips(json_object_get(root, "clips"), error);
    if (!clips)
        return NULL;
    json_object_del(root, "clips");
    json_object_del(root, "format");
    if (json_object_set_new(root, "shots", shots_of(clips)) != 0) {
        ss_out_of_memory(error);
        return NULL;
    }
    return json_incref(clips);
}

/* A number that counts from 1. */
static int count_of(const json_t *clip, const char *key, int fallback) {
    const double value = number_of(clip, key);
    return value >= 1 && value <= SHOTSEG_MAX_FRAMES ? (int)value : fallback;
}

bool ss_note_chosen_clips(shotseg_result *result, const json_t *clips) {
    int noted = 0;
    for (size_t shot = 0; shot < result->shots.count; shot++) {
        shotseg_clip chosen = {0};
        if (!ss_shot_omitted(result, shot)) {
            const json_t *clip = json_array_get(clips, noted++);
            chosen.shot = count_of(clip, "shot", noted) - 1;
            chosen.part = count_of(clip, "part", 1);
            chosen.parts = SS_MAX(count_of(clip, "parts", 1), chosen.part);
            chosen.content = result->shots.items[shot].content;
            ss_read_clip_measures(clip, &chosen);
        }
        if (!SS_APPEND(result->chosen, chosen))
            return false;
    }
    return true;
}

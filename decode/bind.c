#include "decode/bind.h"

#include "decode/frame_times.h"
#include "decode/source/input.h"
#include "result/load.h"
#include "result/shots.h"

#include <glib.h>
#include <inttypes.h>

static const double ROUNDED_SECONDS = 0.001; /* lists give times to this */

static bool is_same_file(const shotseg_video *video, const char *path) {
    const shotseg_video place = {.path = path, .parts = video->parts, .source = video->source};
    char fingerprint[FINGERPRINT_SIZE];
    return video->fingerprint && ss_fingerprint(&place, fingerprint) && strcmp(fingerprint, video->fingerprint) == 0;
}

char *ss_locate_video(const shotseg_result *result, const char *result_path) {
    const char *recorded = result->video.path;
    if (!recorded || !*recorded || strcmp(recorded, "-") == 0)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(result_path), *name = g_path_get_basename(recorded);
    g_autofree char *relative = g_build_filename(folder, recorded, NULL),
                    *beside = g_build_filename(folder, name, NULL), *above = g_build_filename(folder, "..", name, NULL);
    const char *const places[] = {recorded, relative, beside, above};
    for (size_t i = 0; i < SS_COUNT(places); i++)
        if (is_same_file(&result->video, places[i]))
            return g_strdup(places[i]);
    for (size_t i = 0; i < SS_COUNT(places); i++)
        if (g_file_test(places[i], G_FILE_TEST_EXISTS))
            return g_strdup(places[i]);
    return result->video.sequence ? g_strdup(recorded) : NULL;
}

typedef shotseg_position (*Move)(shotseg_position old, const void *context);

static void move_positions(shotseg_result *result, Move move, const void *context) {
    for (size_t i = 0; i < result->shots.count; i++) {
        shotseg_shot *shot = &result->shots.items[i];
        shot->start = move(shot->start, context);
        shot->end = move(shot->end, context);
    }
    for (size_t i = 0; i < result->transitions.count; i++) {
        shotseg_transition *transition = &result->transitions.items[i];
        transition->start = move(transition->start, context);
        transition->end = move(transition->end, context);
    }
    for (size_t i = 0; i < result->damage.count; i++) {
        shotseg_span *span = &result->damage.items[i];
        *span = (shotseg_span){move(span->start, context), move(span->end, context)};
    }
    for (size_t i = 0; i < result->dismissed.count; i++) {
        shotseg_span *span = &result->dismissed.items[i];
        *span = (shotseg_span){move(span->start, context), move(span->end, context)};
    }
    for (size_t i = 0; i < result->segments.count; i++) {
        Segment *segment = &result->segments.items[i];
        *segment = (Segment){move(segment->start, context), move(segment->end, context), segment->type};
    }
    json_object_del(result->run, RUN_TIME_TOLERANCE);
    json_object_del(result->run, RUN_RATE_ASSUMED);
}

static shotseg_position at_steady_rate(shotseg_position old, const void *video) {
    return ss_position(old.frame, old.frame, ((const shotseg_video *)video)->time_base);
}

void ss_result_retime(shotseg_result *result, shotseg_ratio frame_rate) {
    shotseg_video *video = &result->video;
    video->frame_rate = frame_rate;
    video->time_base = (shotseg_ratio){frame_rate.den, frame_rate.num};
    video->variable_rate = false;
    video->first_pts = 0;
    video->clock_start = 0;
    video->duration = (double)video->frames / ss_ratio_value(frame_rate);
    move_positions(result, at_steady_rate, video);
}

typedef struct {
    const FrameLog *log;
    const shotseg_video *video;
    double time_tolerance; /* a frame further than this from its stated time gives way to the frame at that time */
} Binding;

static shotseg_position at_frame(const Binding *binding, int64_t frame) {
    return ss_log_position(binding->log, binding->video, SS_CLAMP(frame, 0, binding->video->frames));
}

static shotseg_position in_video(shotseg_position old, const void *context) {
    const Binding *binding = context;
    if (fabs(at_frame(binding, old.frame).time - old.time) <= binding->time_tolerance)
        return at_frame(binding, old.frame);
    int64_t low = 0, high = binding->video->frames;
    while (high - low > 1) {
        const int64_t middle = (low + high) / 2;
        *(at_frame(binding, middle).time <= old.time ? &low : &high) = middle;
    }
    const shotseg_position before = at_frame(binding, low), after = at_frame(binding, high);
    /* Programs disagree on how long the last frame lasts, so any time within it stands for the end. */
    if (high == binding->video->frames && old.time > before.time + ROUNDED_SECONDS)
        return after;
    return old.time - before.time <= after.time - old.time ? before : after;
}

static bool misfit(const shotseg_video *video, int64_t frames, shotseg_error *error) {
    return ss_fail(error, SHOTSEG_ERROR_INPUT,
                   "%s: the shots are of another video: it has %" PRId64 " frames, and they cover %" PRId64,
                   video->path, video->frames, frames);
}

static bool adopt(shotseg_result *result, const shotseg_video *video, const FrameLog *log, shotseg_error *error) {
    const int64_t frames = ss_result_span(result).end.frame;
    const json_t *tolerance = json_object_get(result->run, RUN_TIME_TOLERANCE);
    /* At a variable rate PySceneDetect's frames are only time × mean rate, so its times are believed. */
    const bool by_time = tolerance && video->variable_rate;
    const bool other_file = result->video.fingerprint;
    if (other_file ? video->frames != result->video.frames || frames > video->frames
                   : !by_time && frames > video->frames)
        return misfit(video, frames, error);
    const Binding binding = {log, video, by_time ? json_number_value(tolerance) : INFINITY};
    const double stated_end = ss_result_span(result).end.time;
    const bool other_rate =
        tolerance && fabs(in_video(ss_result_span(result).end, &binding).time - stated_end) > 0.5 + 0.01 * stated_end;
    move_positions(result, in_video, &binding);
    for (size_t i = 0; i < result->shots.count; i++)
        if (result->shots.items[i].start.frame >= result->shots.items[i].end.frame)
            return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: has no frame in shot %zu", video->path, i + 1);
    return (ss_result_set_video(result, video) &&
            (!other_file || ss_result_warn(result, "made from another file of the same length; its frames are used")) &&
            (!other_rate || ss_result_warn(result, "its times do not match the video's; its frames are used"))) ||
           ss_out_of_memory(error);
}

bool ss_result_bind(shotseg_result *result, const shotseg_video *place, const shotseg_options *options,
                    const Progress *watch, shotseg_error *error) {
    FrameLog *log = &result->log;
    shotseg_video video = result->video;
    const char *path = video.path = place->path;
    video.source = place->source;
    if (place->parts || !is_same_file(&video, path)) /* the first part may stand for those that the result lists */
        video.parts = place->parts;
    if (video.sequence || is_same_file(&video, path))
        return ss_result_set_video(result, &video) || ss_out_of_memory(error);
    Input input;
    if (!ss_input_open_place(&input, &video, options, error))
        return false;
    video = input.video;
    const bool bound =
        ss_log_times(log, &video, result->video.frames, watch, error) && adopt(result, &video, log, error);
    ss_input_close(&input);
    return bound;
}

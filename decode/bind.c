#include "decode/bind.h"

#include "decode/frame_times.h"
#include "decode/source/input.h"
#include "result/shots.h"

#include <glib.h>
#include <inttypes.h>

static const double ROUNDED_SECONDS = 0.001; /* lists give times to this */

static bool is_same_file(const shotseg_video *video, const char *path) {
    const shotseg_video place = {.path = path, .parts = video->parts, .source = video->source};
    char fingerprint[FINGERPRINT_SIZE];
    if (!video->fingerprint || !ss_fingerprint(&place, fingerprint))
        return false;
    return strcmp(fingerprint, video->fingerprint) == 0;
}

typedef shotseg_position (*Move)(shotseg_position old, const void *context);

static void move_spans(Spans *spans, Move move, const void *context) {
    for (size_t i = 0; i < spans->count; i++)
        spans->items[i] = (shotseg_span){move(spans->items[i].start, context), move(spans->items[i].end, context)};
}

static void move_transitions(shotseg_transition *transitions, size_t count, Move move, const void *context) {
    for (size_t i = 0; i < count; i++) {
        transitions[i].start = move(transitions[i].start, context);
        transitions[i].end = move(transitions[i].end, context);
    }
}

static void move_positions(shotseg_result *result, Move move, const void *context) {
    for (size_t i = 0; i < result->shots.count; i++) {
        shotseg_shot *shot = &result->shots.items[i];
        shot->start = move(shot->start, context);
        shot->end = move(shot->end, context);
    }
    move_transitions(result->transitions.items, result->transitions.count, move, context);
    move_transitions(result->near_misses.list.items, result->near_misses.list.count, move, context);
    move_spans(&result->blanks, move, context);
    move_spans(&result->damage, move, context);
    move_spans(&result->dismissed, move, context);
    for (size_t i = 0; i < result->segments.count; i++) {
        shotseg_segment *segment = &result->segments.items[i];
        segment->start = move(segment->start, context);
        segment->end = move(segment->end, context);
    }
    for (size_t i = 0; i < result->scenes.count; i++) {
        shotseg_scene *scene = &result->scenes.items[i];
        scene->start = result->shots.items[scene->first_shot].start;
        scene->end = result->shots.items[scene->last_shot].end;
    }
    result->origin.time_tolerance = 0;
    result->origin.rate_assumed = false;
}

static shotseg_position at_steady_rate(shotseg_position old, const void *video) {
    return ss_position(old.frame, old.frame, ((const shotseg_video *)video)->time_base);
}

void ss_result_retime(shotseg_result *result, shotseg_ratio frame_rate) {
    shotseg_video *video = &result->video;
    if (video->fingerprint && !video->file_frame_rate.num)
        video->file_frame_rate = video->frame_rate;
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
        if (at_frame(binding, middle).time <= old.time)
            low = middle;
        else
            high = middle;
    }
    const shotseg_position before = at_frame(binding, low), after = at_frame(binding, high);
    /* Programs disagree on how long the last frame lasts, so any time within it stands for the end. */
    if (high == binding->video->frames && old.time > before.time + ROUNDED_SECONDS)
        return after;
    return old.time - before.time <= after.time - old.time ? before : after;
}

/* Gives the result the times of `video`, which is not the file that it was made from. */
static bool adopt(shotseg_result *result, const shotseg_video *video, const FrameLog *log, shotseg_error *error) {
    const shotseg_position end = ss_result_span(result).end;
    const double tolerance = result->origin.time_tolerance;
    /* At a variable rate PySceneDetect's frames are only time × mean rate, so its times are believed. */
    const bool by_time = tolerance > 0 && video->variable_rate;
    const bool from_other_file = result->video.fingerprint;
    const bool too_short = end.frame > video->frames && (from_other_file || !by_time);
    if (too_short || (from_other_file && video->frames != result->video.frames))
        return ss_fail(error, SHOTSEG_ERROR_INPUT,
                       "%s: the shots are of another video: it has %" PRId64 " frames, and they cover %" PRId64,
                       video->path, video->frames, end.frame);

    const Binding binding = {log, video, by_time ? tolerance : INFINITY};
    const bool other_rate = tolerance > 0 && fabs(in_video(end, &binding).time - end.time) > 0.5 + 0.01 * end.time;
    move_positions(result, in_video, &binding);
    for (size_t i = 0; i < result->shots.count; i++)
        if (result->shots.items[i].start.frame >= result->shots.items[i].end.frame)
            return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: has no frame in shot %zu", video->path, i + 1);

    if (!ss_result_set_video(result, video))
        return ss_out_of_memory(error);
    if (from_other_file && !ss_result_warn(result, "made from another file of the same length; its frames are used"))
        return ss_out_of_memory(error);
    if (other_rate && !ss_result_warn(result, "its times do not match the video's; its frames are used"))
        return ss_out_of_memory(error);
    return true;
}

bool ss_result_bind(shotseg_result *result, const shotseg_video *place, const shotseg_options *options,
                    const Progress *watch, shotseg_error *error) {
    FrameLog *log = &result->log;
    shotseg_video video = result->video;
    const char *path = video.path = place->path;
    video.source = place->source;
    video.parts = place->parts;
    if (video.sequence || is_same_file(&video, path)) {
        if (!ss_result_set_video(result, &video))
            return ss_out_of_memory(error);
        return true;
    }
    Input input;
    if (!ss_input_open_place(&input, &video, options, error))
        return false;
    video = input.video;
    bool bound = ss_log_times(log, &video, result->video.frames, watch, error);
    if (bound)
        bound = adopt(result, &video, log, error);
    ss_input_close(&input);
    return bound;
}

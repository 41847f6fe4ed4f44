/* The clips that a split will write. */
#include "decode/frame_times.h"
#include "export/clips/clips.h"
#include "result/json.h"
#include "result/shots.h"

int64_t ss_clip_frames(const Split *split, const Clip *clip) {
    const ClipShape *shape = &split->settings->shape;
    const shotseg_span span = clip->wanted;
    if (shape->frames)
        return shape->frames;
    if (shape->fps.num)
        return SS_MAX(ss_frames_at_fps(shape, span.end.time - span.start.time), 1);
    return span.end.frame - span.start.frame;
}

/* Shortens a span to the frames of the source that the shape's number of frames takes. False if it has too few. */
static bool cut_to_frames(const Split *split, const FrameLog *times, shotseg_span *span) {
    const ClipShape *shape = &split->settings->shape;
    const shotseg_video *video = &split->result->video;
    int64_t end = span->start.frame + shape->frames;
    if (shape->fps.num) {
        if (ss_frames_at_fps(shape, span->end.time - span->start.time) < shape->frames)
            return false;
        const double end_time = span->start.time + (double)shape->frames / ss_ratio_value(shape->fps);
        end = span->start.frame + 1;
        while (end < span->end.frame && ss_log_position(times, video, end).time < end_time - TIMESTAMP_ROUNDING)
            end++;
    }
    if (end > span->end.frame)
        return false;
    if (end < span->end.frame)
        span->end = ss_log_position(times, video, end);
    return true;
}

/* False if memory ran out. */
static bool add_clip(Split *split, const FrameLog *times, size_t shot, shotseg_clip range) {
    shotseg_span span = {range.start, range.end};
    if (split->settings->shape.frames && !cut_to_frames(split, times, &span))
        return true;
    if (span.end.frame < range.end.frame && !split->result->chosen.count) {
        range.end = span.end;
        ss_measure_clip(&range, split->result, times);
    }
    return SS_APPEND(split->clips, (Clip){.shot = shot, .range = range, .wanted = span, .held = span});
}

static bool add_ranges(Split *split, const FrameLog *times, const Ranges *ranges) {
    for (size_t shot = 0, next = 0; shot < split->result->shots.count; shot++) {
        const size_t before = split->clips.count;
        for (; next < ranges->count && ranges->items[next].shot == shot; next++)
            if (!add_clip(split, times, shot, ranges->items[next]))
                return false;
        const bool left_out = split->clips.count == before && !ss_shot_omitted(split->result, shot);
        if (left_out && !SS_APPEND(split->left_out, shot))
            return false;
    }
    return true;
}

static bool add_planned(Split *split, const FrameLog *times) {
    Ranges ranges = {0};
    bool added = ss_plan_ranges(&ranges, split->result, times, &split->settings->limits);
    if (added)
        added = add_ranges(split, times, &ranges);
    free(ranges.items);
    return added;
}

/* Their times come from the video, since a script may have changed their frames alone. */
static bool add_chosen(Split *split, const FrameLog *times) {
    const shotseg_result *result = split->result;
    FOR_EACH_SHOT(shot, result) {
        shotseg_clip range = result->chosen.items[shot];
        range.start = ss_log_position(times, &result->video, result->shots.items[shot].start.frame);
        range.end = ss_log_position(times, &result->video, result->shots.items[shot].end.frame);
        const size_t before = split->clips.count;
        if (!add_clip(split, times, shot, range))
            return false;
        if (split->clips.count == before && !SS_APPEND(split->left_out, range.shot))
            return false;
    }
    return true;
}

static bool add_and_name(Split *split, const FrameLog *times, shotseg_error *error) {
    const bool added = split->result->chosen.count ? add_chosen(split, times) : add_planned(split, times);
    if (!added)
        return ss_out_of_memory(error);
    return ss_name_clips(split, error);
}

bool ss_plan_clips(Split *split, shotseg_error *error) {
    const shotseg_result *result = split->result;
    const ClipShape *shape = &split->settings->shape;
    const bool needs_times = result->chosen.count || shape->frames || shape->fps.num ||
                             ss_ranges_need_times(result, &split->settings->limits);
    if (ss_log_covers(&result->log, result) || !needs_times)
        return add_and_name(split, &result->log, error);
    if (!ss_log_result_times(&split->own_times, result, &split->settings->watch, error))
        return false;
    return add_and_name(split, &split->own_times, error);
}

const FrameLog *ss_split_times(const Split *split) {
    if (ss_log_covers(&split->result->log, split->result))
        return &split->result->log;
    return ss_log_covers(&split->own_times, split->result) ? &split->own_times : NULL;
}

static json_t *preview_json(const Split *split) {
    json_auto_t *clips = json_array(), *left_out = json_array();
    for (size_t i = 0; i < split->clips.count; i++) {
        const Clip *clip = &split->clips.items[i];
        json_t *object = json_pack("{so sI si}", "file", ss_text_json(clip->name), "shot",
                                   (json_int_t)clip->range.shot + 1, "part", clip->range.part);
        json_array_append_new(clips, ss_with_span(object, clip->wanted.start, clip->wanted.end));
    }
    for (size_t i = 0; i < split->left_out.count; i++)
        json_array_append_new(left_out, json_integer((json_int_t)split->left_out.items[i] + 1));
    return json_pack("{so sb sO sO}", "video", ss_video_json(&split->result->video), "complete",
                     split->result->complete, "clips", clips, "left_out", left_out);
}

json_t *ss_split_preview(const shotseg_result *result, const SplitSettings *settings, shotseg_error *error) {
    AUTO_VIEW view;
    if (!ss_select(&view, result, settings->selection, error))
        return NULL;
    Split split = {&view, settings};
    json_t *preview = NULL;
    if (ss_plan_clips(&split, error))
        preview = preview_json(&split);
    ss_split_free(&split);
    return preview;
}

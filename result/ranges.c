#include "result/ranges.h"

#include "result/near_misses.h"
#include "result/samples.h"
#include "result/shots.h"

#include <math.h>

static const double TIME_SLACK = 1e-3; /* containers round timestamps */

typedef struct {
    const shotseg_result *result;
    const FrameLog *log; /* NULL unless it covers the result */
    const RangeLimits *limits;
    size_t shot;
    size_t blank; /* the first of the result's blanks that may lie in the shot */
} RangePlanner;

static bool is_shorter(shotseg_span span, Length length) {
    return span.end.frame - span.start.frame < SS_MAX(length.frames, 1) ||
           span.end.time - span.start.time < length.seconds - TIME_SLACK;
}

static bool is_longer(shotseg_span span, Length length) {
    const int64_t frames = span.end.frame - span.start.frame;
    return length.frames
               ? frames > length.frames
               : frames > 1 && length.seconds > 0 && span.end.time - span.start.time > length.seconds + TIME_SLACK;
}

static shotseg_position position_of(const RangePlanner *planner, shotseg_span whole, int64_t frame) {
    const shotseg_video *video = &planner->result->video;
    if (frame == whole.start.frame || frame == whole.end.frame)
        return frame == whole.end.frame ? whole.end : whole.start;
    if (planner->log)
        return ss_log_position(planner->log, video, frame);
    const double share = (double)(frame - whole.start.frame) / (double)(whole.end.frame - whole.start.frame);
    return ss_position(frame, whole.start.pts + llround(share * (double)(whole.end.pts - whole.start.pts)),
                       video->time_base);
}

/* What is left out at one end of a shot, beyond its transition. */
static int64_t inset(const RangePlanner *planner, int64_t fade_frames) {
    return (planner->limits->clean ? fade_frames : 0) + planner->limits->margin_frames;
}

static shotseg_span usable_span(const RangePlanner *planner) {
    const RangeLimits *limits = planner->limits;
    const shotseg_shot *shot = &planner->result->shots.items[planner->shot];
    const shotseg_span whole = limits->trim_transitions || limits->clean
                                   ? ss_shot_interior(planner->result, planner->shot)
                                   : (shotseg_span){shot->start, shot->end};
    const int64_t start = whole.start.frame + inset(planner, shot->fade_in_frames),
                  end = whole.end.frame - inset(planner, shot->fade_out_frames);
    if (end <= start || (limits->clean && shot->blank) || ss_shot_omitted(planner->result, planner->shot))
        return (shotseg_span){0};
    return (shotseg_span){position_of(planner, whole, start), position_of(planner, whole, end)};
}

bool ss_ranges_need_times(const shotseg_result *result, const RangeLimits *limits) {
    for (RangePlanner planner = {result, NULL, limits}; planner.shot < result->shots.count; planner.shot++) {
        const shotseg_shot *shot = &result->shots.items[planner.shot];
        if (inset(&planner, shot->fade_in_frames + shot->fade_out_frames))
            return true;
        if (is_longer(usable_span(&planner), limits->max_length))
            return true;
    }
    return false;
}

/* The end of the longest part from `start` that is not too long and has at most `most` frames. */
static shotseg_position part_end(const RangePlanner *planner, shotseg_span whole, shotseg_position start,
                                 int64_t most) {
    shotseg_span part = {start, position_of(planner, whole, start.frame + 1)};
    while (part.end.frame < whole.end.frame && part.end.frame - start.frame < most) {
        const shotseg_span longer = {start, position_of(planner, whole, part.end.frame + 1)};
        if (is_longer(longer, planner->limits->max_length))
            break;
        part = longer;
    }
    return part.end;
}

/* The first frame's motion is its change from a frame outside, so it does not count. */
void ss_measure_clip(shotseg_clip *clip, const shotseg_result *result, const FrameLog *log) {
    clip->risk = ss_risk(result, (shotseg_span){clip->start, clip->end});
    clip->content = result->shots.items[clip->shot].content;
    ss_measure_from_samples(clip, result, log);
    const double frames = (double)(clip->end.frame - clip->start.frame);
    clip->motion = clip->brightness = clip->sharpness = log && log->measured ? 0 : NAN;
    for (int64_t frame = clip->start.frame; log && frame < clip->end.frame; frame++) {
        const FrameNote *note = ss_log_note(log, frame);
        clip->motion += frame > clip->start.frame ? note->motion / (frames - 1) : 0;
        clip->brightness += note->brightness / frames;
        clip->sharpness += note->sharpness / frames;
    }
}

static bool add_range(Ranges *ranges, const RangePlanner *planner, shotseg_span whole, shotseg_span span) {
    if (is_shorter(span, planner->limits->min_length))
        return true;
    const shotseg_transition *before = ss_shot_opening(planner->result, planner->shot),
                             *after = shotseg_result_transition(planner->result, planner->shot);
    shotseg_clip clip = {span.start, span.end, planner->shot};
    clip.start_confidence = before && span.start.frame == whole.start.frame ? before->confidence : 1;
    clip.end_confidence = after && span.end.frame == whole.end.frame ? after->confidence : 1;
    ss_measure_clip(&clip, planner->result, planner->log);
    return SS_APPEND(*ranges, clip);
}

/* As few parts as possible, and equal ones unless those would be too short. */
static bool divide(Ranges *ranges, const RangePlanner *planner, shotseg_span whole, shotseg_span span) {
    int64_t parts = 0;
    for (shotseg_position at = span.start; at.frame < span.end.frame; parts++)
        at = part_end(planner, span, at, INT64_MAX);
    const int64_t share = (span.end.frame - span.start.frame) / SS_MAX(parts, 1);
    const bool even = !is_shorter((shotseg_span){span.start, position_of(planner, span, span.start.frame + share)},
                                  planner->limits->min_length);
    for (shotseg_position at = span.start; at.frame < span.end.frame; parts--) {
        const int64_t most = even && parts > 1 ? (span.end.frame - at.frame + parts - 1) / parts : INT64_MAX;
        const shotseg_span part = {at, part_end(planner, span, at, most)};
        if (!add_range(ranges, planner, whole, part))
            return false;
        at = part.end;
    }
    return true;
}

static bool add_span(Ranges *ranges, const RangePlanner *planner, shotseg_span whole, shotseg_span span) {
    if (is_longer(span, planner->limits->max_length))
        return divide(ranges, planner, whole, span);
    return add_range(ranges, planner, whole, span);
}

/* Adds a stretch without blank frames. A near miss that would be a cut divides it, and any other is left out. */
static bool add_around_near_misses(Ranges *ranges, const RangePlanner *planner, shotseg_span whole, shotseg_span rest) {
    const NearMisses *misses = &planner->result->near_misses;
    if (!planner->limits->clean || misses->origin != NEAR_MISSES_OWN)
        return add_span(ranges, planner, whole, rest);
    for (size_t i = ss_near_miss_after(misses, rest.start.frame); i < misses->list.count; i++) {
        const shotseg_transition *miss = &misses->list.items[i];
        if (miss->start.frame >= rest.end.frame)
            break;
        if (miss->confidence <= planner->limits->max_doubt || !ss_near_miss_stands(planner->result, miss))
            continue;
        if (miss->start.frame > rest.start.frame &&
            !add_span(ranges, planner, whole, (shotseg_span){rest.start, miss->start}))
            return false;
        if (miss->end.frame >= rest.end.frame)
            return true;
        if (miss->end.frame > rest.start.frame)
            rest.start = miss->end;
    }
    return add_span(ranges, planner, whole, rest);
}

/* Blank frames may lie within a shot: a dropout, a flash, or a blank shorter than the shortest shot. */
static bool add_shot(Ranges *ranges, RangePlanner *planner) {
    const shotseg_span whole = usable_span(planner);
    const Spans *blanks = &planner->result->blanks;
    shotseg_span rest = whole;
    for (; planner->limits->clean && planner->blank < blanks->count; planner->blank++) {
        const shotseg_span blank = blanks->items[planner->blank];
        if (blank.start.frame >= whole.end.frame)
            break;
        if (blank.start.frame > rest.start.frame &&
            !add_around_near_misses(ranges, planner, whole, (shotseg_span){rest.start, blank.start}))
            return false;
        if (blank.end.frame >= whole.end.frame)
            return true; /* it may reach into the next shot too */
        if (blank.end.frame > rest.start.frame)
            rest.start = blank.end;
    }
    return add_around_near_misses(ranges, planner, whole, rest);
}

/* A measure that is unknown passes no limit. */
static bool is_below(double measure, double limit) {
    return limit <= 0 || measure < limit;
}

static bool is_wanted(const shotseg_clip *clip, const RangeLimits *limits) {
    const bool moves = limits->min_movement <= 0 || clip->movement >= limits->min_movement;
    return moves && is_below(clip->risk, limits->max_risk) && is_below(clip->blur, limits->max_blur) &&
           is_below(clip->overlay, limits->max_overlay);
}

/* The ranges from `first` on are the parts of one shot. Those that stay keep their numbers. */
static void number_and_sift(Ranges *ranges, size_t first, const RangeLimits *limits) {
    const int parts = (int)(ranges->count - first);
    ranges->count = first;
    for (int part = 1; part <= parts; part++) {
        shotseg_clip clip = ranges->items[first + part - 1];
        clip.part = part;
        clip.parts = parts;
        if (is_wanted(&clip, limits))
            ranges->items[ranges->count++] = clip;
    }
}

bool ss_plan_ranges(Ranges *ranges, const shotseg_result *result, const FrameLog *log, const RangeLimits *limits) {
    RangePlanner planner = {result, ss_log_covers(log, result) ? log : NULL, limits};
    for (; planner.shot < result->shots.count; planner.shot++) {
        const size_t first = ranges->count;
        if (!add_shot(ranges, &planner))
            return false;
        number_and_sift(ranges, first, limits);
    }
    return true;
}

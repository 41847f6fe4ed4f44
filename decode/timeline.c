#include "decode/timeline.h"

#include "result/result.h"

#include <math.h>

/* A longer gap in a clock that may restart is a new recording, not lost frames. */
static const double LONGEST_GAP_SECONDS = 10;
/* A last frame that lasts as long as so many others is held on purpose. */
static const double HELD_FRAMES = 3.5;
/* Sums of timestamps within this bound cannot overflow; one beyond it is noise. */
static const int64_t LARGEST_TIMESTAMP = INT64_MAX / 8;

int ss_stamps_by_time(const void *a, const void *b) {
    const Stamp *first = a, *second = b;
    return (first->pts > second->pts) - (first->pts < second->pts);
}

Timeline ss_timeline(shotseg_ratio time_base, shotseg_ratio frame_rate, bool restarts) {
    const double ticks = (double)time_base.den * frame_rate.den / ((double)time_base.num * frame_rate.num);
    return (Timeline){.time_base = time_base,
                      .nominal_duration = SS_CLAMP(ticks, 1, INT32_MAX),
                      .restarts = restarts,
                      .last_pts = SHOTSEG_NO_PTS,
                      .last_dts = SHOTSEG_NO_PTS};
}

static bool known(int64_t timestamp) {
    return timestamp > -LARGEST_TIMESTAMP && timestamp < LARGEST_TIMESTAMP;
}

static void count_fault(int64_t timestamp, int64_t *last, int64_t *faults) {
    if (!known(timestamp))
        return;
    *faults += timestamp <= *last;
    *last = timestamp;
}

/* Damage can put a few frames out of order, which says nothing of the timestamps after it. */
static void forget_rare_faults(Timeline *timeline) {
    enum { QUIET_FRAMES = 32, FRAMES_PER_RARE_FAULT = 16 };
    const bool rare = timeline->pts_faults * FRAMES_PER_RARE_FAULT < timeline->frames;
    if (rare && timeline->frames - timeline->last_pts_fault > QUIET_FRAMES)
        timeline->pts_faults = timeline->dts_faults = 0;
}

/* Some muxers write decoding order as presentation times. The kind that has gone backwards less often is believed. */
static int64_t believed_timestamp(Timeline *timeline, const Stamp *stamp) {
    if (known(stamp->pts) && stamp->pts <= timeline->last_pts)
        timeline->last_pts_fault = timeline->frames;
    count_fault(stamp->pts, &timeline->last_pts, &timeline->pts_faults);
    count_fault(stamp->dts, &timeline->last_dts, &timeline->dts_faults);
    forget_rare_faults(timeline);
    const bool pts_wins = timeline->pts_faults <= timeline->dts_faults || !known(stamp->dts);
    return known(stamp->pts) && pts_wins ? stamp->pts : stamp->dts;
}

/* When the frame after the last should come. */
static int64_t expected_next(const Timeline *timeline) {
    if (fabs((double)timeline->last_duration - timeline->nominal_duration) > 1 && timeline->last_duration > 0)
        return timeline->last + timeline->last_duration;
    const int64_t counted = llround((double)(timeline->frames_since_anchor + 1) * timeline->nominal_duration);
    return SS_MAX(timeline->anchor + counted, timeline->last + 1);
}

/* Our time for a timestamp, which is made to rise. */
static int64_t repaired(Timeline *timeline, int64_t timestamp, int64_t expected) {
    const int64_t pts = timestamp + timeline->offset;
    const double step = ss_position(0, pts - timeline->last, timeline->time_base).time;
    const bool back = pts <= timeline->last;
    if (back && step > -0.5) /* a doubled or swapped time: the clock itself has not jumped */
        return timeline->last + SS_MAX((int64_t)(timeline->nominal_duration / 2), 1);
    if (back || !known(pts) || (timeline->restarts && step > LONGEST_GAP_SECONDS)) {
        timeline->offset = expected - timestamp;
        return expected;
    }
    return pts;
}

/* Whether frames so far apart make the rate variable. */
static bool is_uneven_step(const Timeline *timeline, int64_t ticks) {
    return fabs((double)ticks - timeline->nominal_duration) > 1 + timeline->nominal_duration / 5;
}

void ss_timeline_resume(Timeline *timeline, int64_t frames, int64_t first_pts, int64_t pts) {
    timeline->frames = frames;
    timeline->first_pts = first_pts;
    timeline->offset = -first_pts;
    timeline->last_pts = pts;
    timeline->last = timeline->anchor = pts - first_pts;
    timeline->resumed = true;
}

shotseg_position ss_timeline_place(Timeline *timeline, const Stamp *stamp) {
    const bool clock_started = known(timeline->last_pts) || known(timeline->last_dts);
    const int64_t timestamp = believed_timestamp(timeline, stamp);
    int64_t pts = timeline->frames ? expected_next(timeline) : 0;
    if (known(timestamp) && clock_started) {
        pts = repaired(timeline, timestamp, pts);
    } else if (known(timestamp)) {
        timeline->first_pts = timestamp - pts;
        timeline->offset = -timeline->first_pts;
    }

    if (timeline->frames && !stamp->damaged && !timeline->resumed && is_uneven_step(timeline, pts - timeline->last))
        timeline->variable_rate = true;
    timeline->resumed = false;
    if (known(timestamp) || !timeline->frames) {
        timeline->anchor = pts;
        timeline->frames_since_anchor = 0;
    } else {
        timeline->frames_since_anchor++;
    }
    timeline->last = pts;
    timeline->last_duration = stamp->duration < INT32_MAX && !timeline->ignores_durations ? stamp->duration : 0;
    return ss_position(timeline->frames++, pts, timeline->time_base);
}

shotseg_position ss_timeline_end(const Timeline *timeline) {
    /* Containers often misstate the length of the last frame a little, so at a steady rate it lasts like the others
     * unless it is plainly held. FFmpeg leaves the duration out of an MP4's packets if they are reordered. */
    Timeline ending = *timeline;
    const bool indexed = ending.frames == ending.stated_frames && known(ending.stated_length);
    const int64_t held =
        indexed ? SS_MAX(ending.last_duration, ending.stated_length - ending.last) : ending.last_duration;
    if ((double)held > HELD_FRAMES * ending.nominal_duration)
        ending.last_duration = held;
    else if (!ending.variable_rate)
        ending.last_duration = 0;
    return ss_position(ending.frames, ending.frames ? expected_next(&ending) : 0, ending.time_base);
}

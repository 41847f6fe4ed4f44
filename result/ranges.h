/* Which frames of a result go into which clip. */
#pragma once

#include "base/values.h"
#include "result/frame_log.h"

typedef struct {
    bool trim_transitions;
    bool clean;            /* leave out those, blank frames, and fades at the video's ends */
    int64_t margin_frames; /* and this many more at each end of a shot */
    double max_doubt;      /* a clean range avoids the near misses that are likelier than this */
    Length min_length;     /* shorter ranges are left out */
    Length max_length;     /* longer ones are divided evenly */
    /* A range is left out unless its measures keep within these. Each is 0 for no limit. */
    double max_risk, max_blur, min_movement, max_overlay;
} RangeLimits;

static inline bool ss_limits_need_scores(const RangeLimits *limits) {
    return limits->max_risk > 0 || limits->max_blur > 0 || limits->min_movement > 0 || limits->max_overlay > 0;
}

/* In cross-validation this leaves a transition in fewer than one clean range of 200. */
#define DEFAULT_MAX_DOUBT 0.02

typedef SS_LIST(shotseg_clip) Ranges;

/* Whether a range starts or ends at a frame whose time only a log can tell. Without one, frames are spaced evenly. */
bool ss_ranges_need_times(const shotseg_result *result, const RangeLimits *limits);

/* Sets the measures of a clip that has its start, end and shot. The log may be NULL. */
void ss_measure_clip(shotseg_clip *clip, const shotseg_result *result, const FrameLog *log);

/* Fills an empty list. The log may be empty. False if memory ran out. */
bool ss_plan_ranges(Ranges *ranges, const shotseg_result *result, const FrameLog *log, const RangeLimits *limits);

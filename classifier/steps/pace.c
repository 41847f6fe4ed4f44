#include "classifier/steps/pace.h"

#include "base/list.h"
#include "compute/features.h"

/* A little under film's rate, so that twice 23.976 is still halved. */
static const double SLOWEST_PACE = 23.5;
/* In seconds. A frame that stays longer is a step whatever the rate around it, so that none is lost in a recording. */
static const double LONGEST_SKIPPED = 1 / 40.;

enum {
    LONGEST_STRIDE = 42,       /* 1,000 frames a second */
    LONGEST_SHOWN_STRIDE = 10, /* no screen shows new pictures faster than this, which is 240 a second */
    REPEAT_NOISE = THUMB_WIDTH * THUMB_HEIGHT / 4 /* the most that an encoder changes a repeated picture */
};

int ss_stride(double frames_per_second) {
    return (int)SS_CLAMP(frames_per_second / SLOWEST_PACE, 1, LONGEST_STRIDE);
}

static int measure_stride(Pace *pace, double start, double duration) {
    pace->times[pace->count++ % PACE_WINDOW] = start;
    const int64_t frames = SS_MIN(pace->count, PACE_WINDOW);
    const double seconds = start + duration - pace->times[(pace->count - frames) % PACE_WINDOW];
    return seconds > 0 ? ss_stride((double)frames / seconds) : 1;
}

PaceVerdict ss_pace(Pace *pace, const PacedFrame *frame, double duration) {
    const int stride = measure_stride(pace, frame->position.time, duration);
    /* A blank has exact ends, since no clean range may hold a frame of it. */
    const bool new_state = pace->count == 1 || frame->blank != pace->last_blank;
    /* Video that claims to be faster than any screen is watched slowed down, or has wrong timestamps. */
    const bool unwatchable = stride > LONGEST_SHOWN_STRIDE && frame->change > REPEAT_NOISE;
    const bool taken = new_state || unwatchable || duration > LONGEST_SKIPPED || frame->position.frame % stride == 0;

    if (new_state || !pace->skipping || frame->change >= pace->busiest.change)
        pace->busiest = *frame;
    pace->skipping = !taken;
    pace->last_blank = frame->blank;
    return (PaceVerdict){taken, pace->busiest.position.frame, stride};
}

#include "vision/describe/end_fades.h"

#include "result/shots.h"

#include <math.h>

enum {
    WINDOW = 1024, /* frames that are kept from each end of the video */
    STRIDE = 3,    /* a rise is measured over this many frames, since single frames may repeat */
};

typedef struct {
    float brightness, contrast;
} FrameLight;

typedef struct {
    shotseg_result *result;
    int64_t count;
    FrameLight first[WINDOW], last[WINDOW]; /* the second is a ring */
} Ends;

static bool open_ends(void *state, const void *settings, const Observation *job, shotseg_error *error) {
    (void)settings;
    (void)error;
    ((Ends *)state)->result = job->result;
    return true;
}

static bool note_frame(void *state, const shotseg_frame_stats *stats, shotseg_error *error) {
    (void)error;
    Ends *ends = state;
    const FrameLight shade = {(float)stats->brightness, (float)stats->contrast};
    if (ends->count < WINDOW)
        ends->first[ends->count] = shade;
    ends->last[ends->count++ % WINDOW] = shade;
    return true;
}

/* The length of the fade at one end of the video, or 0. `shades` run inwards from that end. A fade is any blank frames,
 * followed by a steady climb away from black or white that at least doubles the distance from it. */
static int fade_frames(const FrameLight *shades, int count) {
    float levels[WINDOW] = {0};
    for (int i = 0; i < count; i++) {
        const bool from_black = shades[0].brightness < 0.5f;
        levels[i] = shades[i].contrast + (from_black ? shades[i].brightness : 1 - shades[i].brightness);
    }
    int start = 0;
    while (start + 1 < count && shades[start + 1].contrast < 0.014f && fabsf(levels[start + 1] - levels[0]) < 0.004f)
        start++;
    int end = start;
    while (end + 1 < count) {
        const float rise = levels[SS_MIN(end + STRIDE, count - 1)] - levels[end];
        const float slope = end > start ? (levels[end] - levels[start]) / (float)(end - start) : 0;
        if (rise <= fmaxf(0.2f * STRIDE * slope, 1e-4f))
            break;
        end++;
    }
    const bool starts_blank = count > 0 && levels[0] < 0.15f;
    const bool doubles = levels[0] + 0.02f < 0.5f * levels[end];
    return starts_blank && doubles ? end : 0;
}

static int frames_of_fade(const Ends *ends, size_t shot, bool at_end) {
    const shotseg_span span = ss_shot_interior(ends->result, shot);
    const int count = (int)SS_MIN(span.end.frame - span.start.frame, WINDOW);
    FrameLight shades[WINDOW];
    for (int i = 0; i < count; i++)
        shades[i] = at_end ? ends->last[(ends->count - 1 - i) % WINDOW] : ends->first[i];
    return fade_frames(shades, count);
}

static bool finish(void *state, shotseg_error *error) {
    (void)error;
    Ends *ends = state;
    const size_t last = ends->result->shots.count - 1;
    ends->result->shots.items[0].fade_in_frames = frames_of_fade(ends, 0, false);
    ends->result->shots.items[last].fade_out_frames = frames_of_fade(ends, last, true);
    return true;
}

const Observer END_FADES_OBSERVER = {
    .state_bytes = sizeof(Ends), .open = open_ends, .frame = note_frame, .finish = finish};

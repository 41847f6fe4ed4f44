/* Going to a place that was typed. */
#include "app/viewer/viewer.h"
#include "base/text.h"
#include "result/shots.h"

#include <libavutil/parseutils.h>

/* The time of a typed timecode, with or without separators. The video decides whether it is drop-frame, whichever
 * separator was typed. */
static bool timecode_time(const Viewer *viewer, const char *text, double *time) {
    const EditClock *clock = &viewer->clock;
    g_autofree char *label = NULL;
    if (strlen(text) == 8 && !strpbrk(text, ":;"))
        label = g_strdup_printf("%.2s:%.2s:%.2s:%s", text, text + 2, text + 4, text + 6);
    else
        label = g_strdelimit(g_strdup(text), ";", ':');
    *strrchr(label, ':') = clock->dropped ? ';' : ':';
    EditClock typed;
    if (!ss_edit_clock(&typed, &viewer->result->video, label, NULL))
        return false;
    const int64_t day = 24L * 6 * (600L * clock->labels - 9L * clock->dropped);
    *time = (double)((typed.origin - clock->origin + day) % day) / ss_ratio_value(clock->rate);
    return true;
}

/* -1 if the text names no frame of the video. */
static int64_t frame_named(const Viewer *viewer, const char *text) {
    const Review *review = &viewer->review;
    gint64 number;
    double time;
    if (*text == '#') {
        if (!g_ascii_string_to_signed(text + 1, 10, 1, review->marks->len + 1, &number, NULL))
            return -1;
        return ss_review_shot_start(review, (int)number - 1);
    }
    if (ss_is_timecode(text) && !strchr(text, '.')) {
        if (!timecode_time(viewer, text, &time))
            return -1;
        time += 0.499 / ss_ratio_value(viewer->clock.rate); /* a frame has the timecode nearest to its time */
    } else if (g_ascii_string_to_signed(text, 10, 0, G_MAXINT64, &number, NULL)) {
        return number >= review->span.start.frame && number < review->span.end.frame ? number : -1;
    } else if (av_parse_time(&number, text, true) >= 0) {
        time = (double)number / 1e6 + 0.0005; /* times are shown rounded to milliseconds */
    } else {
        return -1;
    }
    return time >= review->span.start.time && time < review->span.end.time ? viewer_frame_at(viewer, time) : -1;
}

void place_go(Viewer *viewer, const char *text) {
    const int64_t frame = frame_named(viewer, text);
    const shotseg_span span = viewer->review.span;
    if (frame < 0) {
        viewer_say(viewer, true, "There is no %.40s: the video runs from %s to %s", text,
                   viewer_timecode(viewer, span.start.frame).text, viewer_timecode(viewer, span.end.frame - 1).text);
        return;
    }
    viewer_go(viewer, frame);
    viewer->review.chosen = ss_review_nearest(&viewer->review, frame);
}

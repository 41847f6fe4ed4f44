/* The line on which a place, a title or a note is typed. */
#include "app/viewer/viewer.h"
#include "base/text.h"
#include "result/shots.h"

#include <libavutil/parseutils.h>

enum { LONGEST_TEXT = 4000 };

static RemarkKind remark_kind(Prompt prompt) {
    return prompt == PROMPT_TITLE ? REMARK_TITLE : REMARK_NOTE;
}

void prompt_open(Viewer *viewer, Prompt prompt) {
    viewer_play(viewer, 0);
    viewer->prompt = prompt;
    viewer->prompted_shot = ss_review_after(&viewer->review, viewer->frame);
    g_autofree char *remark = ss_review_remark(&viewer->review, viewer->prompted_shot, remark_kind(prompt));
    g_string_assign(viewer->typed, prompt == PROMPT_PLACE ? "" : remark);
}

void prompt_type(Viewer *viewer, const char *text) {
    g_autofree char *spaced = g_strdelimit(g_strdup(text), "\t\r\n", ' '), *line = ss_printable(spaced);
    if (viewer->typed->len + strlen(line) <= LONGEST_TEXT)
        g_string_append(viewer->typed, line);
    else
        viewer_say(viewer, true, "At most %d bytes", LONGEST_TEXT);
}

void prompt_erase(Viewer *viewer) {
    GString *typed = viewer->typed;
    if (typed->len)
        g_string_truncate(typed, g_utf8_prev_char(typed->str + typed->len) - typed->str);
}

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

static void go_to_place(Viewer *viewer, const char *text) {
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

void prompt_accept(Viewer *viewer) {
    g_autofree char *text = g_strstrip(g_strdup(viewer->typed->str));
    const RemarkKind kind = remark_kind(viewer->prompt);
    g_autofree char *old = ss_review_remark(&viewer->review, viewer->prompted_shot, kind);
    if (viewer->prompt == PROMPT_PLACE && *text) {
        go_to_place(viewer, text);
    } else if (viewer->prompt != PROMPT_PLACE && strcmp(text, old) != 0) {
        ss_review_set_remark(&viewer->review, viewer->prompted_shot, kind, text);
        viewer_edited(viewer, true);
    }
    viewer->prompt = PROMPT_NONE;
}

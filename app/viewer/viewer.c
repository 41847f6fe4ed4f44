#include "app/viewer/viewer.h"

#include "app/status.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "export/lists/format.h"
#include "result/corrections.h"

static const double IDLE_SECONDS = 0.25, THUMBNAIL_SECONDS = 0.1, SAVE_DELAY_SECONDS = 1;
enum { FIRST_VIEW_FRAMES = 1500 };

static void close_video(Viewer *viewer) {
    thumbnails_stop(&viewer->thumbnails);
    speaker_close(&viewer->speaker);
    frames_close(&viewer->frames);
    frames_close(&viewer->side_frames);
}

static bool open_video(Viewer *viewer, shotseg_error *error) {
    const shotseg_video *video = &viewer->result->video;
    const FrameLog *log = &viewer->result->log;
    if (!ss_edit_clock(&viewer->clock, video, NULL, error))
        return false;
    if (!frames_open(&viewer->frames, video, log, viewer->threads, error))
        return false;
    if (!frames_open(&viewer->side_frames, video, log, viewer->threads, error))
        return false;
    viewer->speaker = (Speaker){video, viewer->frames.reader.seekable, viewer->speaker.track};
    return thumbnails_start(&viewer->thumbnails, video, error);
}

bool viewer_open(Viewer *viewer, shotseg_error *error) {
    viewer->review = ss_review(viewer->result, &viewer->result->log);
    viewer->typed = ss_text_field();
    discard_remember_file(viewer);
    viewer->frame = viewer->review.span.start.frame;
    viewer->view_count = FIRST_VIEW_FRAMES;
    timeline_scroll(viewer, 0);
    return open_video(viewer, error);
}

/* The queue and the search follow from the review. */
static void review_changed(Viewer *viewer) {
    viewer->queued_misses = NULL;
    queue_refresh(viewer);
    g_autofree char *query = g_strdup(viewer->query);
    logging_search(viewer, query);
}

static void show_result(Viewer *viewer, const shotseg_result *result) {
    const bool shows_all = viewer->view_count >= viewer->review.span.end.frame - viewer->review.span.start.frame;
    viewer->result = result;
    ss_review_rebase(&viewer->review, result, &result->log);
    viewer->frame = SS_MIN(viewer->frame, viewer->review.span.end.frame - 1);
    viewer->curves.reached = viewer->review.span.end.frame;
    if (shows_all)
        viewer->view_count = SS_MAX(viewer->view_count, FIRST_VIEW_FRAMES);
    timeline_scroll(viewer, 0);
    review_changed(viewer);
}

void viewer_follow_detection(Viewer *viewer) {
    GrowingResult *growing = viewer->growing;
    if (!growing || !ss_growing_update(growing))
        return;
    show_result(viewer, ss_growing_result(growing));
    if (!growing->ended)
        return;
    viewer->growing = NULL;
    shotseg_error error;
    close_video(viewer); /* only now are the video's length and steadiness known */
    if (!open_video(viewer, &error)) {
        app_say("%s", error.message);
        viewer->closing = true;
    } else if (viewer->result->warnings.count) {
        viewer_say(viewer, true, "%s", viewer->result->warnings.items[0]);
    }
}

void viewer_close(Viewer *viewer) {
    curves_stop(&viewer->curves);
    close_video(viewer);
    ss_inspection_free(viewer->inspection);
    frame_view_free(&viewer->picture);
    frame_view_free(&viewer->before);
    frame_view_free(&viewer->after);
    for (int i = 0; i < STRIP_FRAMES; i++)
        frame_view_free(&viewer->strip[i]);
    g_free(viewer->to_replace);
    logging_search(viewer, NULL);
    g_clear_pointer(&viewer->doubts, g_array_unref);
    g_clear_pointer(&viewer->file_at_opening, g_bytes_unref);
    ss_text_field_free(&viewer->typed);
    ss_review_free(&viewer->review);
}

void viewer_say(Viewer *viewer, bool alarming, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments), *line = ss_printable(text);
    va_end(arguments);
    g_utf8_strncpy(viewer->message, line, sizeof viewer->message / 4 - 1);
    viewer->alarming = alarming;
}

int64_t viewer_frame_at(const Viewer *viewer, double time) {
    int64_t low = viewer->review.span.start.frame, high = viewer->review.span.end.frame;
    while (high - low > 1) {
        const int64_t middle = (low + high) / 2;
        if (viewer_time(viewer, middle) <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static void move_playhead(Viewer *viewer, int64_t frame) {
    Review *review = &viewer->review;
    viewer->frame = SS_CLAMP(frame, review->span.start.frame, review->span.end.frame - 1);
    const int nearest = ss_review_nearest(review, viewer->frame);
    const Mark *mark = ss_review_mark(review, nearest);
    if (mark && mark->start <= viewer->frame && viewer->frame < SS_MAX(mark->end, mark->start + 1))
        review->chosen = nearest;
    viewer->list_scrolled = false;
    viewer->in_queue = false;
    timeline_follow(viewer);
}

void viewer_go(Viewer *viewer, int64_t frame) {
    move_playhead(viewer, frame);
    speaker_flush(&viewer->speaker);
    viewer->play_moment = 0;
    viewer->play_time = viewer_time(viewer, viewer->frame);
}

void viewer_play(Viewer *viewer, int speed) {
    const shotseg_span span = viewer->review.span;
    const bool again = speed > 0 && viewer->frame == span.end.frame - 1;
    if (viewer->speed && !speed)
        viewer->review.chosen = ss_review_nearest(&viewer->review, viewer->frame);
    viewer->speed = speed;
    viewer_go(viewer, again ? span.start.frame : viewer->frame);
}

bool viewer_edited(Viewer *viewer, bool done) {
    if (!done) {
        viewer_say(viewer, true, "That does not fit: a transition needs room between its neighbours");
        return false;
    }
    viewer->speed = 0;
    speaker_flush(&viewer->speaker);
    viewer->in_queue = false;
    viewer->unsaved = true;
    viewer->save_due = ss_now() + SAVE_DELAY_SECONDS;
    review_changed(viewer);
    return true;
}

static bool write_result(const shotseg_result *result, const char *path, shotseg_error *error) {
    OutputFile file;
    if (!ss_file_open(&file, path, error))
        return false;
    const OutputGuard guard = {.loses_corrections = ss_json_loses_corrections, result};
    bool written = ss_write_format(ss_format_named("json"), file.stream, result, &(ExportSettings){0}, error);
    if (written)
        written = ss_files_commit(&file, &guard, 1, error);
    ss_file_discard(&file);
    return written;
}

/* It replaces only what it loaded or last saved, and so not what another viewer has saved there meanwhile. */
bool viewer_save(Viewer *viewer, const char *path, shotseg_error *error) {
    AUTO_RESULT *result = ss_review_result(&viewer->review);
    if (!result)
        return ss_out_of_memory(error);
    if (*viewer->last_saved.hex)
        result->origin.digest = viewer->last_saved;
    if (!write_result(result, path, error))
        return false;
    g_autofree char *real_path = path ? realpath(path, NULL) : NULL;
    if (real_path)
        viewer->last_saved = ss_file_digest(real_path);
    return true;
}

void viewer_save_now(Viewer *viewer) {
    shotseg_error error;
    if (viewer->growing) { /* a saved part of the video would later be taken for the whole */
        viewer_say(viewer, false, "This will be saved once the detection has finished");
        viewer->unsaved = true;
        viewer->save_due = ss_now();
        return;
    }
    viewer->save_due = 0;
    viewer->unsaved = !viewer_save(viewer, viewer->save_path, &error);
    viewer->saved |= !viewer->unsaved;
    if (viewer->unsaved)
        viewer_say(viewer, true, "Not saved: %s", error.message);
    else
        viewer_say(viewer, false, "Saved to %s", viewer->save_path);
}

static double playing_time(const Viewer *viewer) {
    return viewer->play_time + (viewer->play_moment > 0 ? viewer->speed * (ss_now() - viewer->play_moment) : 0);
}

/* Moves the playhead to where the clock is, skipping frames if the machine cannot keep up. The clock starts only after
 * the audio has. */
static void play_on(Viewer *viewer) {
    const shotseg_span span = viewer->review.span;
    shotseg_error error;
    if (viewer->speed == 1) {
        if (!speaker_play(&viewer->speaker, playing_time(viewer), &error))
            viewer_say(viewer, true, "No sound: %s", error.message);
    }
    if (viewer->play_moment == 0)
        viewer->play_moment = ss_now();
    move_playhead(viewer, viewer_frame_at(viewer, playing_time(viewer)));
    if (viewer->frame == (viewer->speed > 0 ? span.end.frame - 1 : span.start.frame))
        viewer_play(viewer, 0);
}

void viewer_tick(Viewer *viewer) {
    viewer_follow_detection(viewer);
    if (!viewer->growing && viewer->save_due > 0 && ss_now() >= viewer->save_due)
        viewer_save_now(viewer);
    if (viewer->speed)
        play_on(viewer);
    if (!viewer->speed || !viewer->doubts)
        queue_refresh(viewer);
}

double viewer_idle_seconds(Viewer *viewer) {
    if (!viewer->speed)
        return thumbnails_pending(&viewer->thumbnails) ? THUMBNAIL_SECONDS : IDLE_SECONDS;
    const double until_next = viewer_time(viewer, viewer->frame + (viewer->speed > 0)) - playing_time(viewer);
    return SS_CLAMP(until_next / viewer->speed, 0, IDLE_SECONDS);
}

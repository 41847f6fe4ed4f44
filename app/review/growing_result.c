#include "app/review/growing_result.h"

#include "base/error.h"
#include "decode/frame_reader.h"
#include "job/context.h"
#include "result/frame_log.h"
#include "result/shots.h"

enum { WAIT_MICROSECONDS = 10000 };

/* On the detection's thread */

static void queue_frame(void *user, const shotseg_frame_stats *stats) {
    GrowingResult *growing = user;
    g_mutex_lock(&growing->lock);
    g_array_append_vals(growing->frames, stats, 1);
    g_mutex_unlock(&growing->lock);
}

static void queue_transition(void *user, const shotseg_transition *transition) {
    GrowingResult *growing = user;
    g_mutex_lock(&growing->lock);
    g_array_append_vals(growing->transitions, transition, 1);
    g_mutex_unlock(&growing->lock);
}

static bool note_progress(void *user, const shotseg_progress *progress) {
    GrowingResult *growing = user;
    if (!progress->unit) {
        growing->frames_read = progress->frames;
        growing->expected_frames = progress->expected_frames;
    }
    return !growing->cancelled && growing->keep_going();
}

static void *detect(void *user) {
    GrowingResult *growing = user;
    shotseg_error error = {SHOTSEG_OK};
    shotseg_result *whole = shotseg_run(growing->context, &growing->source, &error);
    g_mutex_lock(&growing->lock);
    growing->whole = whole;
    if (!whole)
        growing->error = error;
    growing->returned = true;
    g_mutex_unlock(&growing->lock);
    return NULL;
}

/* On the caller's thread */

/* The detection tells of its video only at the end, so the first frame is read here. Until then the container is
 * believed about the duration, which decides whether readers may seek. */
static bool describe_video(GrowingResult *growing, shotseg_error *error) {
    const shotseg_video place = {.path = growing->source.path, .parts = growing->source.parts};
    Reader reader;
    if (!ss_reader_open_place(&reader, &place, &growing->context->options, error))
        return false;
    shotseg_video video = reader.input.video;
    if (ss_reader_next(&reader))
        video.first_pts = reader.timeline.first_pts;
    video.duration = fmax((double)reader.input.format->duration / AV_TIME_BASE, 0);
    const bool stored = ss_result_set_video(growing->so_far, &video);
    ss_reader_close(&reader);
    return stored || ss_out_of_memory(error);
}

static shotseg_position logged(const shotseg_result *result, int64_t frame) {
    return ss_log_position(&result->log, &result->video, frame);
}

/* The last shot ends where the last logged frame starts, since that frame's length is not known yet. */
static bool take_frames(GrowingResult *growing) {
    shotseg_result *result = growing->so_far;
    for (unsigned i = 0; i < growing->frames->len; i++)
        if (!ss_log_frame(&result->log, &g_array_index(growing->frames, shotseg_frame_stats, i)))
            return false;
    g_array_set_size(growing->frames, 0);
    if (result->log.notes.count < 2)
        return true;
    if (!result->shots.count && !SS_APPEND(result->shots, (shotseg_shot){logged(result, result->log.first)}))
        return false;
    result->video.frames = result->log.first + (int64_t)result->log.notes.count - 1;
    result->shots.items[result->shots.count - 1].end = logged(result, result->video.frames);
    return true;
}

/* A transition waits until the frames after it have come. A fade's boundary stays in its middle until the end. */
static bool take_transitions(GrowingResult *growing) {
    shotseg_result *result = growing->so_far;
    while (growing->transitions->len) {
        const shotseg_transition transition = g_array_index(growing->transitions, shotseg_transition, 0);
        const shotseg_position end = ss_result_span(result).end;
        if (transition.end.frame >= end.frame)
            break;
        g_array_remove_index(growing->transitions, 0);
        shotseg_shot *last = &result->shots.items[result->shots.count - 1];
        const int64_t boundary = (transition.start.frame + transition.end.frame) / 2;
        if (boundary <= last->start.frame)
            continue;
        last->end = logged(result, boundary);
        if (!ss_result_add_shot(result, (shotseg_shot){last->end, end}))
            return false;
        result->transitions.items[result->transitions.count - 1] = transition;
    }
    return true;
}

static void end_detection(GrowingResult *growing) {
    g_thread_join(g_steal_pointer(&growing->thread));
    growing->ended = true;
    shotseg_result *so_far = growing->so_far;
    if (growing->whole)
        return;
    so_far->complete = false;
    so_far->video.duration = ss_result_span(so_far).end.time;
    ss_result_warn(so_far, "the detection stopped at %.3f s: %s", so_far->video.duration, growing->error.message);
}

bool ss_growing_update(GrowingResult *growing) {
    if (growing->ended)
        return false;
    g_mutex_lock(&growing->lock);
    const bool changed = growing->frames->len || growing->transitions->len, returned = growing->returned;
    if (!take_frames(growing))
        g_error("out of memory");
    if (!take_transitions(growing))
        g_error("out of memory");
    g_mutex_unlock(&growing->lock);
    if (returned)
        end_detection(growing);
    return changed || returned;
}

const shotseg_result *ss_growing_result(const GrowingResult *growing) {
    return growing->ended && growing->whole ? growing->whole : growing->so_far;
}

static void set_callbacks(shotseg_context *context, GrowingResult *growing) {
    shotseg_options *options = &context->settings.detect;
    options->user = growing;
    options->on_frame = queue_frame;
    options->on_transition = queue_transition;
    options->on_progress = note_progress;
    context->settings.scores = true;
    context->ready = false;
}

bool ss_growing_start(GrowingResult *growing, shotseg_context *context, const shotseg_source *source,
                      bool (*keep_going)(void), shotseg_error *error) {
    *growing = (GrowingResult){.context = context, *source, keep_going};
    growing->frames = g_array_new(FALSE, FALSE, sizeof(shotseg_frame_stats));
    growing->transitions = g_array_new(FALSE, FALSE, sizeof(shotseg_transition));
    g_mutex_init(&growing->lock);
    growing->so_far = ss_result_new();
    if (!growing->so_far)
        return ss_out_of_memory(error);
    set_callbacks(context, growing);
    if (!shotseg_prepare(context, error))
        return false;
    if (!describe_video(growing, error))
        return false;
    growing->thread = g_thread_new("detection", detect, growing);
    while (!growing->ended && !growing->so_far->shots.count) {
        g_usleep(WAIT_MICROSECONDS);
        ss_growing_update(growing);
    }
    if (growing->ended && !growing->whole)
        return ss_fail(error, growing->error.status, "%s", growing->error.message);
    return true;
}

void ss_growing_free(GrowingResult *growing) {
    if (!growing->frames)
        return;
    growing->cancelled = true;
    if (growing->thread)
        g_thread_join(growing->thread);
    g_array_unref(growing->frames);
    g_array_unref(growing->transitions);
    g_mutex_clear(&growing->lock);
    shotseg_result_free(growing->so_far);
    shotseg_result_free(growing->whole);
}

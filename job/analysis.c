#include "job/analysis.h"

#include "base/clock.h"
#include "base/error.h"
#include "job/options/saved.h"
#include "job/options/timecode_range.h"

/* Damaged frames this close, in seconds, are one stretch. */
static const double DAMAGE_GAP = 1;
/* So that a time typed to the millisecond names its frame. */
static const double TIME_TOLERANCE = 0.0005;

bool ss_analysis_open(Analysis *analysis, shotseg_context *context, const shotseg_video *video, Timeline timeline,
                      shotseg_error *error) {
    *analysis = (Analysis){context, .timeline = timeline, .started = ss_now()};
    if (!ss_settle_timecodes(&context->settings, video, &context->options, error))
        return false;
    analysis->result = ss_result_new();
    if (!analysis->result || !ss_result_set_video(analysis->result, video))
        return ss_out_of_memory(error);
    analysis->lead = ss_range_lead(context->profile, video->frame_rate);
    analysis->observers = ss_observers_open(&context->settings, &context->options, analysis->result, error);
    if (!analysis->observers)
        return false;
    analysis->classifier =
        ss_classifier_open(&context->model, ss_observers_options(analysis->observers), analysis->result);
    if (!analysis->classifier)
        return ss_out_of_memory(error);
    return true;
}

bool ss_analysis_open_backend(Analysis *analysis, shotseg_backend which, int threads, Team *team,
                              shotseg_error *error) {
    OpenBackend *opened = &analysis->backend;
    analysis->team = team;
    if (!ss_backend_open(opened, analysis->context, which, threads, team, error))
        return false;
    analysis->measurer = ss_measurer_open(
        &(MeasurerSettings){analysis->context->profile, opened->backend, opened->state, team, analysis->classifier});
    if (!analysis->measurer)
        return ss_out_of_memory(error);
    return true;
}

static bool note_damage(shotseg_result *result, shotseg_position start, shotseg_position end) {
    shotseg_span *last = result->damage.count ? &result->damage.items[result->damage.count - 1] : NULL;
    result->complete = false;
    if (!last || start.time - last->end.time > DAMAGE_GAP)
        return SS_APPEND(result->damage, (shotseg_span){start, end});
    last->end = end;
    return true;
}

Reach ss_range_reach(const shotseg_options *options, shotseg_ratio frame_rate, int64_t expected_frames) {
    const RangeLead lead = ss_range_lead(ss_profile(options->profile), frame_rate);
    const double rate = (double)frame_rate.num / frame_rate.den;
    const double end = options->end_frame ? (double)options->end_frame : options->end_time * rate;
    const bool limited = end > 0 && end + lead.after < (double)expected_frames;
    return (Reach){options->start_frame - lead.before, limited ? (int64_t)end + lead.after : expected_frames,
                   options->start_time - lead.before / rate};
}

static RangeSide side_of(const shotseg_options *options, shotseg_position at) {
    if ((options->end_frame && at.frame >= options->end_frame) ||
        (options->end_time > 0 && at.time >= options->end_time - TIME_TOLERANCE))
        return AFTER_RANGE;
    return at.frame < options->start_frame || at.time < options->start_time - TIME_TOLERANCE ? BEFORE_RANGE
                                                                                             : WITHIN_RANGE;
}

/* The frames of a batch that the range needs. */
typedef struct {
    Analysis *analysis;
    int count;
    const Decoded *frames[BATCH_FRAMES];
    FrameFacts facts[BATCH_FRAMES];
} PlacedFrames;

/* Numbers and times a frame, and adds it if the range needs it. */
static bool place(PlacedFrames *placed, const Decoded *frame, Reach reach, shotseg_error *error) {
    Analysis *analysis = placed->analysis;
    const shotseg_position expected = analysis->end, at = ss_timeline_place(&analysis->timeline, &frame->stamp);
    const RangeSide side = side_of(&analysis->context->options, at);
    if (at.frame >= SHOTSEG_MAX_FRAMES)
        return ss_fail(error, SHOTSEG_ERROR_LIMIT, "more than the limit of %d frames", SHOTSEG_MAX_FRAMES);
    if (!analysis->after)
        analysis->end = side == AFTER_RANGE ? at : ss_timeline_end(&analysis->timeline);
    analysis->after += side == AFTER_RANGE;
    if (at.frame < reach.first_frame || at.time < reach.first_time)
        return true;
    if (side == WITHIN_RANGE) {
        /* A capture may begin anywhere, so what cannot be decoded before its first frame is no damage. */
        const bool damaged = frame->stamp.damaged && !(at.frame == 0 && analysis->timeline.restarts);
        analysis->damaged_frames += damaged;
        analysis->within++;
        if (damaged && !note_damage(analysis->result, expected.pts < at.pts ? expected : at, analysis->end))
            return ss_out_of_memory(error);
    }
    placed->frames[placed->count] = frame;
    placed->facts[placed->count++] = (FrameFacts){at, side, frame->stamp.keyframe};
    return true;
}

static void show_pictures(void *user, int task) {
    (void)task;
    const PlacedFrames *placed = user;
    const Analysis *analysis = placed->analysis;
    for (int i = 0; i < placed->count; i++)
        if (placed->facts[i].side == WITHIN_RANGE)
            ss_observers_picture(analysis->observers, placed->facts[i].position, placed->frames[i]->picture,
                                 analysis->context->profile->size);
}

static bool hand_on(Analysis *analysis, const Decoded *frame, FrameFacts facts, shotseg_error *error) {
    if (facts.side == WITHIN_RANGE) {
        ss_observers_deliver(analysis->observers, facts.position, frame->sample);
        if (frame->scan)
            ss_observers_scan(analysis->observers, facts.position, (const RowScan *)frame->scan->data);
    }
    return ss_measurer_add(analysis->measurer, frame->picture, facts, error);
}

/* With a GPU, the caller's thread is the busiest, so another one shows the observers the pictures meanwhile. */
static bool hand_on_all(PlacedFrames *placed, shotseg_error *error) {
    Analysis *analysis = placed->analysis;
    Tasks showing = {show_pictures, placed, 1};
    ss_team_post(analysis->team, &showing);
    bool handed = true;
    for (int i = 0; handed && i < placed->count; i++)
        handed = hand_on(analysis, placed->frames[i], placed->facts[i], error);
    ss_team_finish(analysis->team, &showing);
    return handed;
}

bool ss_analysis_add(Analysis *analysis, const Decoded *frames, int count, bool catch_up, shotseg_error *error) {
    const shotseg_options *options = &analysis->context->options;
    const Reach reach = ss_range_reach(options, analysis->result->video.frame_rate, analysis->expected_frames);
    PlacedFrames placed = {analysis};
    for (int i = 0; i < count && !ss_analysis_past_range(analysis); i++)
        if (!place(&placed, &frames[i], reach, error))
            return false;
    if (!hand_on_all(&placed, error))
        return false;
    if (!ss_measurer_release(analysis->measurer, catch_up, error))
        return false;
    if (!ss_observers_ok(analysis->observers, error))
        return false;
    const bool ends_early = reach.end_frame < analysis->expected_frames;
    const shotseg_progress progress = {analysis->end.frame, reach.end_frame - (ends_early ? analysis->lead.after : 0),
                                       analysis->end.time};
    if (options->on_progress && !options->on_progress(options->user, &progress))
        return ss_fail(error, SHOTSEG_ERROR_CANCELLED, "cancelled");
    return true;
}

bool ss_analysis_damaged_end(Analysis *analysis) {
    return note_damage(analysis->result, analysis->end, analysis->end);
}

static bool fill_result(Analysis *analysis) {
    shotseg_result *result = analysis->result;
    result->video.frames = analysis->end.frame;
    result->video.duration = analysis->end.time;
    result->video.first_pts = analysis->timeline.first_pts;
    result->video.variable_rate = analysis->timeline.variable_rate;
    if (analysis->damaged_frames &&
        !ss_result_warn(result, "damaged: errors in %" PRId64 " or more frames, the first at %.3f s",
                        analysis->damaged_frames, result->damage.items[0].start.time))
        return false;
    result->run.backend = analysis->backend.backend->name;
    result->run.threads = analysis->context->options.threads;
    result->run.seconds = round((ss_now() - analysis->started) * 1e3) / 1e3;
    if (!ss_save_settings(analysis->context, result))
        return false;
    return ss_classifier_finish(analysis->classifier, ss_timeline_end(&analysis->timeline));
}

static bool check_range_has_frames(const Analysis *analysis, shotseg_error *error) {
    if (analysis->within)
        return true;
    if (!analysis->timeline.frames)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "no frame could be decoded");
    if (analysis->after)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "the range holds no frame");
    return ss_fail(error, SHOTSEG_ERROR_INPUT, "the range starts after the video's %" PRId64 " frames (%.3f s)",
                   analysis->end.frame, analysis->end.time);
}

shotseg_result *ss_analysis_finish(Analysis *analysis, shotseg_error *error) {
    if (!check_range_has_frames(analysis, error))
        return NULL;
    if (!ss_measurer_finish(analysis->measurer, error))
        return NULL;
    if (!fill_result(analysis)) {
        ss_out_of_memory(error);
        return NULL;
    }
    if (!ss_observers_finish(analysis->observers, error))
        return NULL;
    shotseg_result *result = analysis->result;
    analysis->result = NULL;
    return result;
}

void ss_analysis_close(Analysis *analysis) {
    ss_measurer_close(analysis->measurer); /* first, since its tasks use the classifier and the backend */
    ss_classifier_close(analysis->classifier);
    ss_observers_close(analysis->observers);
    shotseg_result_free(analysis->result);
    ss_backend_close(&analysis->backend);
    *analysis = (Analysis){0};
}

#include "job/analysis.h"

#include "base/clock.h"
#include "base/error.h"
#include "job/saved_settings.h"

/* Damaged frames this close, in seconds, are one stretch. */
static const double DAMAGE_GAP = 1;
/* So that a time typed to the millisecond names its frame. */
static const double TIME_TOLERANCE = 0.0005;

bool ss_analysis_open(Analysis *analysis, shotseg_context *context, const shotseg_video *video, Timeline timeline,
                      shotseg_error *error) {
    *analysis = (Analysis){context, .timeline = timeline, .started = ss_now()};
    if (!(analysis->batches = calloc(2, sizeof(FrameBatch))) || !(analysis->result = ss_result_new()) ||
        !ss_result_set_video(analysis->result, video))
        return ss_out_of_memory(error);
    analysis->newer = &analysis->batches[0];
    analysis->older = &analysis->batches[1];
    if (!(analysis->observers = ss_observers_open(&context->settings, &context->options, analysis->result, error)))
        return false;
    analysis->classifier =
        ss_classifier_open(&context->model, ss_observers_options(analysis->observers), analysis->result);
    return analysis->classifier || ss_out_of_memory(error);
}

bool ss_analysis_choose_backend(Analysis *analysis, int cpu_threads, Team *team, shotseg_error *error) {
    const shotseg_context *context = analysis->context;
    const BackendSettings settings = {context->profile, cpu_threads, .edges = context->edges, .team = team};
    analysis->team = team;
    analysis->backend = cpu_threads ? &OMP_BACKEND : &CUDA_BACKEND;
    return (analysis->backend_state = cpu_threads ? OMP_BACKEND.open(&settings, error) : context->cuda);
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
    const double rate = (double)frame_rate.num / frame_rate.den;
    const double end = options->end_frame ? (double)options->end_frame : options->end_time * rate;
    const bool limited = end > 0 && end + LEAD_OUT_FRAMES < (double)expected_frames;
    return (Reach){options->start_frame - LEAD_IN_FRAMES, limited ? (int64_t)end + LEAD_OUT_FRAMES : expected_frames,
                   options->start_time - LEAD_IN_FRAMES / rate};
}

static RangeSide side_of(const shotseg_options *options, shotseg_position at) {
    if ((options->end_frame && at.frame >= options->end_frame) ||
        (options->end_time > 0 && at.time >= options->end_time - TIME_TOLERANCE))
        return AFTER_RANGE;
    return at.frame < options->start_frame || at.time < options->start_time - TIME_TOLERANCE ? BEFORE_RANGE
                                                                                             : WITHIN_RANGE;
}

/* Numbers and times a frame and, if the range needs it, adds it to the newer batch. */
static bool place(Analysis *analysis, const Decoded *frame, Reach reach, shotseg_error *error) {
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
        ss_observers_deliver(analysis->observers, at, frame->sample);
    }
    FrameBatch *batch = analysis->newer;
    batch->pictures[batch->count] = frame->picture;
    batch->positions[batch->count] = at;
    batch->sides[batch->count] = side;
    batch->keyframes[batch->count++] = frame->stamp.keyframe;
    return true;
}

typedef struct {
    Analysis *analysis;
    bool done;
    shotseg_error *error;
} Measuring;

static void measure_newer(void *user, int index) {
    (void)index;
    Measuring *measuring = user;
    const Analysis *analysis = measuring->analysis;
    FrameBatch *batch = analysis->newer;
    measuring->done =
        !batch->count || analysis->backend->measure(analysis->backend_state, analysis->measured, batch->pictures,
                                                    batch->count, batch->rows, measuring->error);
}

static bool classify_older(Analysis *analysis) {
    FrameBatch *batch = analysis->older;
    bool going = true;
    for (int i = 0; going && i < batch->count; i++)
        going = ss_classifier_add(analysis->classifier, &batch->rows[i], batch->positions[i], batch->keyframes[i],
                                  batch->sides[i]);
    batch->count = 0;
    return going;
}

static bool advance(Analysis *analysis, shotseg_error *error) {
    Measuring measuring = {analysis, .error = error};
    Tasks tasks = {measure_newer, &measuring, 1};
    if (analysis->team)
        ss_team_post(analysis->team, &tasks);
    const bool classified = classify_older(analysis);
    if (analysis->team)
        ss_team_finish(analysis->team, &tasks);
    else
        measure_newer(&measuring, 0);
    FrameBatch *batch = analysis->newer;
    for (int i = 0; measuring.done && i < batch->count; i++)
        if (batch->sides[i] == WITHIN_RANGE)
            ss_observers_row(analysis->observers, batch->positions[i], &batch->rows[i], batch->pictures[i],
                             analysis->context->profile->size);
    analysis->measured += batch->count;
    analysis->newer = analysis->older;
    analysis->older = batch;
    /* A batch that is not full means that frames come slowly, and then nothing is gained by keeping it. */
    return measuring.done &&
           ((classified && (batch->count == BATCH_FRAMES || classify_older(analysis))) || ss_out_of_memory(error));
}

bool ss_analysis_add(Analysis *analysis, const Decoded *frames, int count, shotseg_error *error) {
    const shotseg_options *options = &analysis->context->options;
    const Reach reach = ss_range_reach(options, analysis->result->video.frame_rate, analysis->expected_frames);
    for (int i = 0; i < count && !ss_analysis_past_range(analysis); i++)
        if (!place(analysis, &frames[i], reach, error))
            return false;
    const int64_t expected = reach.end_frame - (reach.end_frame < analysis->expected_frames ? LEAD_OUT_FRAMES : 0);
    return advance(analysis, error) && ss_observers_ok(analysis->observers, error) &&
           (!options->on_progress ||
            options->on_progress(options->user,
                                 &(shotseg_progress){analysis->end.frame, expected, analysis->end.time}) ||
            ss_fail(error, SHOTSEG_ERROR_CANCELLED, "cancelled"));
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
    result->run.backend = analysis->backend->name;
    result->run.threads = analysis->context->options.threads;
    result->run.seconds = round((ss_now() - analysis->started) * 1e3) / 1e3;
    if (!ss_save_settings(analysis->context, result))
        return false;
    if (!classify_older(analysis))
        return false;
    return ss_classifier_finish(analysis->classifier, ss_timeline_end(&analysis->timeline));
}

shotseg_result *ss_analysis_finish(Analysis *analysis, shotseg_error *error) {
    shotseg_result *result = analysis->result;
    if (!analysis->timeline.frames)
        ss_set_error(error, SHOTSEG_ERROR_INPUT, "no frame could be decoded");
    else if (!analysis->within && analysis->after)
        ss_set_error(error, SHOTSEG_ERROR_INPUT, "the range holds no frame");
    else if (!analysis->within)
        ss_set_error(error, SHOTSEG_ERROR_INPUT, "the range starts after the video's %" PRId64 " frames (%.3f s)",
                     analysis->end.frame, analysis->end.time);
    else if ((fill_result(analysis) || ss_out_of_memory(error)) && ss_observers_finish(analysis->observers, error))
        analysis->result = NULL;
    return analysis->result ? NULL : result;
}

void ss_analysis_close(Analysis *analysis) {
    ss_classifier_close(analysis->classifier);
    ss_observers_close(analysis->observers);
    shotseg_result_free(analysis->result);
    if (analysis->backend == &OMP_BACKEND && analysis->backend_state)
        OMP_BACKEND.close(analysis->backend_state);
    free(analysis->batches);
    *analysis = (Analysis){0};
}

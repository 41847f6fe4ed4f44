/* Detecting the shots of one file. The pipeline's threads decode it, while the calling thread analyses their frames. */
#include "base/error.h"
#include "decode/parallel/pipeline.h"
#include "job/analysis.h"
#include "job/placement.h"

#include <math.h>

/* One attempt at a file. Its messages do not name the file. */
typedef struct {
    shotseg_context *context;
    bool may_skip; /* the frames before the range, without decoding them */
    Input input;
    Placement placement;
    Analysis analysis;
    Team team;
    PipelineReport report;
} DetectionAttempt;

static Reach reach_of_range(const DetectionAttempt *attempt) {
    const Input *input = &attempt->input;
    return ss_range_reach(&attempt->context->options, input->video.frame_rate, input->expected_frames);
}

static bool choose_hardware(DetectionAttempt *attempt, shotseg_error *error) {
    const Reach reach = reach_of_range(attempt);
    const shotseg_ratio rate = attempt->input.video.frame_rate;
    const double first_frame = fmax((double)reach.first_frame, reach.first_time * rate.num / rate.den);
    const double frames = (double)reach.end_frame - fmax(first_frame, 0);
    const bool whole_file = first_frame <= 0 && reach.end_frame == attempt->input.expected_frames;
    const bool sampled = ss_observers_sampler(attempt->analysis.observers).take != NULL;
    const DecodingJob job = {&attempt->input, fmax(frames, 0), .plain_pass = whole_file && !sampled};
    return ss_place(attempt->context, job, &attempt->placement, error);
}

static bool open_analysis(DetectionAttempt *attempt, shotseg_error *error) {
    const Input *input = &attempt->input;
    if (!ss_analysis_open(&attempt->analysis, attempt->context, &input->video, ss_input_timeline(input), error))
        return false;
    attempt->analysis.expected_frames = input->expected_frames;
    return true;
}

static Pipeline *start_decoding(DetectionAttempt *attempt, shotseg_error *error) {
    const shotseg_context *context = attempt->context;
    const Placement *placement = &attempt->placement;
    Analysis *analysis = &attempt->analysis;
    const Reach reach = reach_of_range(attempt);
    const PipelineSettings settings = {
        .options = &context->options,
        .size = context->profile->size,
        .threads = placement->threads,
        .nvdec_bytes = placement->nvdec_bytes,
        .kept_decoder = placement->kept_decoder,
        .gpu_measures = placement->gpu_measures,
        .sampler = ss_observers_sampler(analysis->observers),
        .team = &attempt->team,
        .first_frame = attempt->may_skip ? reach.first_frame : 0,
        .first_time = attempt->may_skip ? reach.first_time : 0,
        .expected_end = reach.end_frame,
        .timeline = &analysis->timeline,
    };
    return ss_pipeline_start(&attempt->input, &settings, error);
}

/* The backend is opened only now, so that the cores decode while CUDA starts. */
static bool analyse_frames(DetectionAttempt *attempt, Pipeline *pipeline, shotseg_error *error) {
    Analysis *analysis = &attempt->analysis;
    if (!ss_place_measures(attempt->context, &attempt->placement, error))
        return false;
    const shotseg_backend backend = attempt->placement.gpu_measures ? SHOTSEG_BACKEND_CUDA : SHOTSEG_BACKEND_OMP;
    if (!ss_analysis_open_backend(analysis, backend, attempt->placement.threads, &attempt->team, error))
        return false;

    while (!ss_analysis_past_range(analysis)) {
        Decoded frames[BATCH_FRAMES];
        const int count = ss_pipeline_take(pipeline, frames, BATCH_FRAMES);
        if (count < 0)
            break;
        /* A batch that is not full means that frames come slowly, and then nothing is gained by holding them back. */
        const bool added = ss_analysis_add(analysis, frames, count, count < BATCH_FRAMES, error);
        ss_pipeline_give_back(pipeline, frames, count);
        if (!added)
            return false;
    }
    return true;
}

static bool decode_and_analyse(DetectionAttempt *attempt, shotseg_error *error) {
    Pipeline *pipeline = start_decoding(attempt, error);
    if (!pipeline)
        return false;
    if (!analyse_frames(attempt, pipeline, error)) {
        ss_pipeline_end(pipeline, &(PipelineReport){0}, NULL);
        return false;
    }
    return ss_pipeline_end(pipeline, &attempt->report, error);
}

/* Why the video's frames ended too soon, or NULL if they did not. */
static const char *cause_of_early_end(const PipelineReport *report, char buffer[AV_ERROR_MAX_STRING_SIZE]) {
    if (report->loss)
        return report->loss;
    if (report->read_failure)
        return av_make_error_string(buffer, AV_ERROR_MAX_STRING_SIZE, report->read_failure);
    if (report->damaged_end)
        return "damaged: the last frames cannot be decoded";
    return NULL;
}

static bool note_ending(DetectionAttempt *attempt, shotseg_error *error) {
    Analysis *analysis = &attempt->analysis;
    if (attempt->report.read_failure == AVERROR(ENOMEM))
        return ss_out_of_memory(error);
    char buffer[AV_ERROR_MAX_STRING_SIZE];
    const char *cause = cause_of_early_end(&attempt->report, buffer);
    const bool range_ended_first = analysis->after > 0;
    if (!cause || range_ended_first)
        return true;
    if (!ss_analysis_damaged_end(analysis))
        return ss_out_of_memory(error);
    if (!ss_result_warn(analysis->result, "%s; read up to %.3f s", cause, analysis->end.time))
        return ss_out_of_memory(error);
    return true;
}

static void note_decoders(DetectionAttempt *attempt) {
    const PipelineReport *report = &attempt->report;
    shotseg_run_report *run = &attempt->analysis.result->run;
    run->decoder = "cpu";
    if (report->nvdec_frames)
        run->decoder = report->software_frames ? "nvdec+cpu" : "nvdec";
    run->first_packet = report->first_packet;
    run->chunks = report->chunks;
    run->dropped_chunks = report->dropped_chunks;
    run->nvdec_frames = report->nvdec_frames;
    run->skipped_frames = report->skipped_frames;
    if (attempt->context->options.decoder == SHOTSEG_DECODER_NVDEC && report->software_frames)
        ss_log(attempt->context, "%s: NVDEC cannot take this stream, so it was decoded on the CPU",
               attempt->input.path);
}

/* NULL on failure, and after a false start, which sets no error. */
static shotseg_result *find_shots(DetectionAttempt *attempt, shotseg_error *error) {
    if (!open_analysis(attempt, error))
        return NULL;
    if (!choose_hardware(attempt, error))
        return NULL;
    if (!decode_and_analyse(attempt, error))
        return NULL;
    if (attempt->report.false_start)
        return NULL;
    if (!ss_input_intact(&attempt->input, error))
        return NULL;
    if (!note_ending(attempt, error))
        return NULL;
    note_decoders(attempt);
    return ss_analysis_finish(&attempt->analysis, error);
}

static shotseg_result *make_attempt(DetectionAttempt *attempt, const shotseg_video *place, shotseg_error *error) {
    if (!ss_input_open_place(&attempt->input, place, &attempt->context->options, error))
        return NULL;
    shotseg_result *result = find_shots(attempt, error);
    ss_analysis_close(&attempt->analysis);
    ss_placement_end(&attempt->placement);
    ss_input_close(&attempt->input);
    return result;
}

shotseg_result *ss_detect(shotseg_context *context, const shotseg_video *place, shotseg_error *error) {
    DetectionAttempt attempt = {context, .may_skip = true, .team = TEAM_INIT};
    shotseg_result *result = make_attempt(&attempt, place, error);
    /* Decoding could not start at the keyframe before the range. Nothing has been reported yet, so start over. */
    if (!result && attempt.report.false_start) {
        attempt = (DetectionAttempt){context, .may_skip = false, .team = TEAM_INIT};
        result = make_attempt(&attempt, place, error);
    }
    if (!result)
        ss_name_file(error, place->path);
    return result;
}

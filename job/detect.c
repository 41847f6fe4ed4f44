/* Decoders fill batches while the calling thread analyses them. */
#include "base/error.h"
#include "decode/parallel/pipeline.h"
#include "job/analysis.h"
#include "job/placement.h"
#include <math.h>

static bool analyse_all(Analysis *analysis, Pipeline *pipeline, shotseg_error *error) {
    Decoded frames[BATCH_FRAMES];
    for (int count;
         !ss_analysis_past_range(analysis) && (count = ss_pipeline_take(pipeline, frames, BATCH_FRAMES)) >= 0;) {
        const bool added = ss_analysis_add(analysis, frames, count, error);
        ss_pipeline_give_back(pipeline, frames, count);
        if (!added)
            return false;
    }
    return true;
}

static bool note_ending(Analysis *analysis, const PipelineReport *report, shotseg_error *error) {
    if (report->read_failure == AVERROR(ENOMEM))
        return ss_out_of_memory(error);
    if (analysis->after || (!report->read_failure && !report->loss && !report->damaged_end))
        return true;
    const char *cause = report->loss           ? report->loss
                        : report->read_failure ? av_err2str(report->read_failure)
                                               : "damaged: the last frames cannot be decoded";
    return (ss_analysis_damaged_end(analysis) &&
            ss_result_warn(analysis->result, "%s; read up to %.3f s", cause, analysis->end.time)) ||
           ss_out_of_memory(error);
}

static void note_decoders(Analysis *analysis, const PipelineReport *report, const char *path) {
    const char *decoder = !report->nvdec_frames ? "cpu" : report->software_frames ? "nvdec+cpu" : "nvdec";
    if (analysis->context->options.decoder == SHOTSEG_DECODER_NVDEC && report->software_frames)
        ss_log(analysis->context, "%s: NVDEC cannot take this stream, so it was decoded on the CPU", path);
    shotseg_run_report *run = &analysis->result->run;
    run->decoder = decoder;
    run->first_packet = report->first_packet;
    run->chunks = report->chunks;
    run->dropped_chunks = report->dropped_chunks;
    run->nvdec_frames = report->nvdec_frames;
    run->skipped_frames = report->skipped_frames;
}

/* `lost` says that skipping to the range went wrong, before anything was reported. */
static shotseg_result *segment(shotseg_context *context, Input *input, Analysis *analysis, bool skip, bool *lost,
                               shotseg_error *error) {
    const shotseg_options *options = &context->options;
    const Reach reach = ss_range_reach(options, input->video.frame_rate, input->expected_frames);
    const double first =
        fmax((double)reach.first_frame, reach.first_time * input->video.frame_rate.num / input->video.frame_rate.den);
    Placement placement;
    if (!ss_place(context, input, (double)reach.end_frame - fmax(first, 0), &placement, error) ||
        !ss_analysis_open(analysis, context, &input->video, ss_input_timeline(input), error))
        return NULL;
    analysis->expected_frames = input->expected_frames;
    Team team = TEAM_INIT;
    const PipelineSettings settings = {options,
                                       context->profile->size,
                                       options->threads,
                                       placement.nvdec_bytes,
                                       .gpu_measures = placement.gpu_measures,
                                       .keep_on_device =
                                           placement.gpu_measures && !ss_observers_want_pictures(analysis->observers),
                                       .sampler = ss_observers_sampler(analysis->observers),
                                       .team = &team,
                                       .first_frame = skip ? reach.first_frame : 0,
                                       .expected_end = reach.end_frame,
                                       .first_time = skip ? reach.first_time : 0,
                                       .timeline = &analysis->timeline};
    Pipeline *pipeline = ss_pipeline_start(input, &settings, error);
    if (!pipeline)
        return NULL;
    const bool analysed =
        ss_place_measures(context, &placement, error) &&
        ss_analysis_choose_backend(analysis, placement.gpu_measures ? 0 : options->threads, &team, error) &&
        analyse_all(analysis, pipeline, error);
    PipelineReport report;
    const bool decoded = ss_pipeline_end(pipeline, &report, analysed ? error : NULL);
    note_decoders(analysis, &report, input->path);
    *lost = analysed && decoded && report.false_start;
    return analysed && decoded && !*lost && ss_input_intact(input, error) && note_ending(analysis, &report, error)
               ? ss_analysis_finish(analysis, error)
               : NULL;
}

shotseg_result *ss_detect(shotseg_context *context, const shotseg_video *place, shotseg_error *error) {
    shotseg_result *result = NULL;
    for (bool skip = true, lost = true; lost; skip = false) {
        Input input;
        if (!ss_input_open_place(&input, place, &context->options, error))
            return NULL;
        Analysis analysis = {0};
        lost = false;
        result = segment(context, &input, &analysis, skip, &lost, error);
        ss_analysis_close(&analysis);
        ss_input_close(&input);
    }
    if (!result)
        ss_name_file(error, place->path);
    return result;
}

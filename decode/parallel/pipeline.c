#include "decode/parallel/pipeline.h"

#include "base/cpus.h"
#include "base/crew.h"
#include "base/error.h"
#include "decode/kept/short_file.h"
#include "decode/parallel/chunk_worker.h"
#include "decode/parallel/decoder_plan.h"
#include "decode/parallel/range_seek.h"

enum {
    /* A chunk has at most so many frames, and so many bytes of reduced pictures. */
    LONGEST_SPAN = 480,
    LONGEST_SAMPLED_SPAN = 200, /* samples are far larger than reduced pictures */
    SPAN_PICTURE_BYTES = 12 << 20,

    PACKET_BYTES_PER_DECODER = 24 << 20, /* that may be read ahead */
};

typedef struct {
    Pipeline *pipeline;
    ReducerSettings settings;
    Reducer reducer;
    bool open; /* the reducer is, or has at least been tried */
    ShortcutChoice shortcuts;
    int slowness; /* as for ss_chunks_claim; 0 if the thread only runs the team's tasks */
    bool helps;   /* with those tasks between packets */
    int64_t skipped_frames;
    pthread_t thread;
    bool running;
} DecodeThread;

struct Pipeline {
    PicturePool pool;
    Chunks chunks;
    DecodeThread *threads;
    int thread_count;
    /* All the frames of a short file that a kept decoder took. No chunks are decoded then. */
    bool decoded_whole;
    DecodedList whole;
    size_t taken;
};

bool ss_nvdec_is_exact(const Input *input) {
    const enum AVCodecID codec = input->stream->codecpar->codec_id;
    return codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC || codec == AV_CODEC_ID_VP9;
}

static bool decode_chunks(DecodeThread *thread, shotseg_error *error) {
    if (!thread->open && !ss_reducer_open(&thread->reducer, &thread->settings, error))
        return false;
    Shortcuts shortcuts;
    const bool opened = ss_shortcuts_open(&shortcuts, &thread->reducer, thread->shortcuts, error);
    if (opened)
        ss_work_on_chunks(&thread->pipeline->chunks, &shortcuts, thread->slowness, thread->helps);
    thread->skipped_frames = shortcuts.skipped_frames;
    ss_shortcuts_close(&shortcuts);
    return opened;
}

static void *run_thread(void *argument) {
    DecodeThread *thread = argument;
    Pipeline *pipeline = thread->pipeline;
    ss_unbind_thread();
    if (thread->slowness) {
        shotseg_error error;
        const bool started = decode_chunks(thread, &error);
        /* The first thread can do the whole file, so only its failure to start matters. */
        if (!started && thread == pipeline->threads)
            ss_chunks_stop(&pipeline->chunks, &error);
    }
    ss_reducer_close(&thread->reducer);
    thread->open = false;
    ss_chunks_stand_by(&pipeline->chunks);
    return NULL;
}

static bool start_threads(Pipeline *pipeline) {
    for (int i = 0; i < pipeline->thread_count; i++) {
        DecodeThread *thread = &pipeline->threads[i];
        thread->running = ss_thread_start(&thread->thread, run_thread, thread);
    }
    return pipeline->threads[0].running;
}

/* Leaves the thread's reducer open if NVDEC takes the stream. */
static bool try_nvdec(DecodeThread *thread, PacketList *packets) {
    thread->open = ss_reducer_open(&thread->reducer, &thread->settings, NULL);
    if (thread->open)
        thread->open = ss_reducer_try_nvdec(&thread->reducer, packets);
    if (!thread->open)
        ss_reducer_close(&thread->reducer);
    return thread->open;
}

static void size_chunks(Pipeline *pipeline, const PipelineSettings *settings, const DecoderPlan *plan) {
    Chunks *chunks = &pipeline->chunks;
    chunks->workers = plan->nvdec + plan->software;
    chunks->longest_span = (int)SS_MIN(SPAN_PICTURE_BYTES / pipeline->pool.picture_bytes,
                                       settings->sampler.take ? LONGEST_SAMPLED_SPAN : LONGEST_SPAN);
    chunks->start_multiple = plan->shortcuts.keyframes ? KEYFRAME_GROUP : 1;
    /* Where frames are taken in groups, a decoder holds its own group and the next, however large they are. */
    const PacketNode *first = chunks->packets.first;
    const int64_t group_bytes = first ? (int64_t)first->packet->size * (chunks->start_multiple - 1) : 0;
    chunks->most_packet_bytes = chunks->workers * SS_MAX(PACKET_BYTES_PER_DECODER, 2 * group_bytes);
}

/* Beside the GPU, one thread waits for its measures and one runs the networks. The CPU's take every thread in turn. */
static void count_threads(Pipeline *pipeline, const PipelineSettings *settings, int decoders) {
    pipeline->thread_count = settings->gpu_measures ? decoders + 2 : SS_MAX(decoders, settings->threads);
    for (int i = 0; i < pipeline->thread_count; i++)
        pipeline->threads[i].pipeline = pipeline;
}

static void plan_chunks(Pipeline *pipeline, const PipelineSettings *settings, ReducerSettings reducer) {
    PacketList *packets = &pipeline->chunks.packets;
    const int64_t pieces = ss_survey_pieces(packets, settings->expected_end);
    pipeline->threads[0].settings = reducer;
    bool nvdec = false;
    if (reducer.nvdec)
        nvdec = try_nvdec(&pipeline->threads[0], packets);
    const DecoderPlan plan = ss_plan_decoders(packets, settings, pieces, nvdec);
    size_chunks(pipeline, settings, &plan);

    /* NVDEC takes no shortcuts, and cores that share a file with it must give the same pictures. */
    reducer.fast = settings->options->fast && !nvdec;
    reducer.lowres = plan.lowres;
    reducer.threads = plan.frame_threads;
    const int decoders = plan.nvdec + plan.software;
    count_threads(pipeline, settings, decoders);
    for (int i = 0; i < decoders; i++) {
        DecodeThread *thread = &pipeline->threads[i];
        reducer.nvdec = i < plan.nvdec;
        thread->settings = reducer;
        thread->shortcuts = plan.shortcuts;
        thread->helps = !settings->gpu_measures && !reducer.nvdec;
        thread->slowness = reducer.nvdec ? 1 : plan.core_slowness;
    }
}

static bool prepare_threads(Pipeline *pipeline, Input *input, const PipelineSettings *settings) {
    pipeline->threads = calloc(MOST_NVDEC_WORKERS + settings->threads + 2, sizeof *pipeline->threads);
    if (!pipeline->threads)
        return false;
    ReducerSettings reducer = {input,
                               settings->options,
                               settings->size,
                               &pipeline->pool,
                               .threads = 1,
                               .nvdec = settings->nvdec_bytes > 0,
                               .sampler = settings->sampler};
    ShortFileOutcome outcome = SHORT_FILE_DECLINED;
    if (settings->kept_decoder)
        outcome = ss_decode_short_file(&pipeline->chunks.packets, &reducer, &pipeline->whole);
    if (outcome == SHORT_FILE_DAMAGED) /* the cores tell best where */
        reducer.nvdec = false;
    pipeline->decoded_whole = outcome == SHORT_FILE_DECODED;
    if (pipeline->decoded_whole)
        count_threads(pipeline, settings, 0);
    else
        plan_chunks(pipeline, settings, reducer);
    return true;
}

Pipeline *ss_pipeline_start(Input *input, const PipelineSettings *settings, shotseg_error *error) {
    Pipeline *pipeline = calloc(1, sizeof *pipeline);
    if (!pipeline) {
        ss_out_of_memory(error);
        return NULL;
    }
    ss_pool_init(&pipeline->pool, settings->size);
    ss_chunks_init(&pipeline->chunks);
    Chunks *chunks = &pipeline->chunks;
    chunks->pool = &pipeline->pool;
    chunks->team = settings->team;
    chunks->expected_end = settings->expected_end;
    PacketList *packets = &chunks->packets;
    packets->input = input;
    const bool counting = settings->options->fast || settings->first_frame > 0 || settings->first_time > 0;
    packets->audit = ss_audit_open(input, counting);

    if (!ss_skip_packets(packets, settings->timeline, settings->first_frame, settings->first_time)) {
        chunks->false_start = chunks->stopping = true;
        return pipeline;
    }
    if (!settings->options->fast)
        ss_audit_stop_counting(packets->audit);
    if (!prepare_threads(pipeline, input, settings))
        goto fail;
    if (!start_threads(pipeline))
        goto fail;
    return pipeline;
fail:
    ss_pipeline_end(pipeline, &(PipelineReport){0}, NULL);
    ss_out_of_memory(error);
    return NULL;
}

int ss_pipeline_take(Pipeline *pipeline, Decoded *frames, int most) {
    if (!pipeline->decoded_whole)
        return ss_chunks_take(&pipeline->chunks, frames, most);
    int count = 0;
    while (count < most && pipeline->taken < pipeline->whole.count)
        frames[count++] = pipeline->whole.items[pipeline->taken++];
    return count ? count : -1;
}

void ss_pipeline_give_back(Pipeline *pipeline, const Decoded *frames, int count) {
    for (int i = 0; i < count; i++)
        ss_decoded_release(&pipeline->pool, frames[i]);
}

bool ss_pipeline_end(Pipeline *pipeline, PipelineReport *report, shotseg_error *error) {
    Chunks *chunks = &pipeline->chunks;
    ss_chunks_stop(chunks, NULL);
    *report = (PipelineReport){.nvdec_frames = (int64_t)pipeline->whole.count};
    for (int i = 0; i < pipeline->thread_count; i++) {
        DecodeThread *thread = &pipeline->threads[i];
        if (thread->running)
            pthread_join(thread->thread, NULL);
        if (thread->open)
            ss_reducer_close(&thread->reducer);
        report->nvdec_frames += thread->reducer.nvdec_frames;
        report->software_frames += thread->reducer.software_frames;
        report->skipped_frames += thread->skipped_frames;
    }

    report->loss = chunks->packets.loss;
    report->read_failure = chunks->packets.failure;
    report->false_start = chunks->false_start;
    report->damaged_end = chunks->damaged_end;
    report->first_packet = chunks->packets.skipped;
    report->chunks = chunks->started;
    report->dropped_chunks = chunks->dropped;
    const bool failed = chunks->error.status != SHOTSEG_OK;
    if (failed)
        ss_set_error(error, chunks->error.status, "%s", chunks->error.message);
    ss_audit_close(chunks->packets.audit);
    ss_chunks_free(chunks);
    while (pipeline->taken < pipeline->whole.count)
        ss_decoded_release(&pipeline->pool, pipeline->whole.items[pipeline->taken++]);
    free(pipeline->whole.items);
    ss_pool_free(&pipeline->pool);
    free(pipeline->threads);
    free(pipeline);
    return !failed;
}

#include "decode/parallel/pipeline.h"

#include "base/cpus.h"
#include "base/error.h"
#include "decode/parallel/chunk_worker.h"
#include "decode/parallel/range_seek.h"

#include <signal.h>

enum {
    SURVEY_PACKETS = 600, /* read ahead to learn how far apart keyframes are */
    SURVEY_BYTES = 24 << 20,
    LONGEST_SPAN = 480,
    LONGEST_SAMPLED_SPAN = 200, /* samples are far larger than reduced pictures */
    SPAN_PICTURE_BYTES = 12 << 20,

    NVDEC_SPEEDUP = 4,             /* of one such worker over one core */
    FRAMES_PER_NVDEC_WORKER = 600, /* fewer do not repay building a decoder */
    MOST_FRAME_THREADS = 16,
    SMALL_PICTURE = 720 * 576,
};

typedef struct {
    Pipeline *pipeline;
    ReducerSettings settings;
    Reducer reducer;
    int slower; /* 0 if it decodes nothing */
    bool open, running, helps;
    pthread_t thread;
} DecodeThread;

struct Pipeline {
    PicturePool pool;
    Chunks chunks;
    DecodeThread *workers;
    int worker_count;
};

typedef struct {
    int nvdec, software, frame_threads;
} WorkerCounts;

bool ss_nvdec_is_exact(const Input *input) {
    const enum AVCodecID codec = input->stream->codecpar->codec_id;
    return codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC || codec == AV_CODEC_ID_VP9;
}

/* Codecs that carry nothing past a keyframe that comparing two frames would miss. */
static bool splittable(const Input *input) {
    const enum AVCodecID codec = input->stream->codecpar->codec_id;
    const AVCodecDescriptor *descriptor = avcodec_descriptor_get(codec);
    return !input->piped && (ss_nvdec_is_exact(input) || codec == AV_CODEC_ID_MPEG1VIDEO ||
                             codec == AV_CODEC_ID_MPEG2VIDEO || codec == AV_CODEC_ID_VP8 || codec == AV_CODEC_ID_AV1 ||
                             (descriptor && descriptor->props & AV_CODEC_PROP_INTRA_ONLY));
}

/* Reads the first packets, and estimates into how many pieces those up to `expected_end` can be cut. */
static int64_t survey(PacketList *packets, int64_t expected_end) {
    const bool split = splittable(packets->input);
    while (!packets->ended && packets->count - packets->skipped < (split ? SURVEY_PACKETS : 1) &&
           ss_packets_held_bytes(packets) < SURVEY_BYTES)
        ss_packets_append(packets, ss_packets_read(packets));
    const int64_t read = packets->count - packets->skipped;
    int64_t starts = 0;
    for (const PacketNode *node = packets->first; node; node = node->next)
        starts += node->may_start;
    if (!split || !read || (starts < 2 && read >= SURVEY_PACKETS))
        return 1;
    const int64_t end = SS_MIN(packets->ended ? packets->count : INT32_MAX, expected_end ? expected_end : INT32_MAX);
    const int64_t frames = end - packets->skipped;
    return SS_MAX(SS_MIN(frames * starts / read, frames / 24), 1);
}

static WorkerCounts count_workers(const Input *input, const PipelineSettings *settings, int64_t frames, int64_t pieces,
                                  bool nvdec) {
    const int64_t pixels = (int64_t)input->video.width * input->video.height;
    const int threads = settings->threads;
    if (nvdec) {
        const int64_t affordable = (int64_t)settings->nvdec_bytes / ((40 << 20) + 64 * pixels);
        const bool automatic = settings->options->decoder == SHOTSEG_DECODER_AUTO;
        const int64_t worthwhile = automatic && frames > 0 ? frames / FRAMES_PER_NVDEC_WORKER : pieces;
        const int64_t useful = SS_MIN(SS_MIN(pieces, worthwhile), SS_MIN(affordable, 4 * threads));
        const int engines = (int)SS_CLAMP(useful, 1, MOST_NVDEC_WORKERS);
        /* Cores join in when there is enough to share, less those that feed NVDEC and classify. */
        const bool shared = automatic && pieces > 4 * engines;
        return (WorkerCounts){engines, shared ? threads * 3 / 4 : 0, 1};
    }
    /* Separate decoders are the more efficient, and meet damage alike on any machine. FFmpeg's own threads are for
     * large pictures with too few keyframes to go round. */
    const bool one_thread_each =
        pixels <= SMALL_PICTURE || (settings->options->fast && pieces > 1) || pieces >= 3 * threads;
    const int workers = (int)SS_CLAMP(one_thread_each ? pieces : pieces / 3, 1, threads);
    return (WorkerCounts){0, workers,
                          one_thread_each ? 1 : SS_MIN((threads + workers - 1) / workers, MOST_FRAME_THREADS)};
}

static void *work(void *argument) {
    DecodeThread *worker = argument;
    Pipeline *pipeline = worker->pipeline;
    shotseg_error error;
    ss_unbind_thread();
    /* The first worker can do the whole file, so only its failure to open matters. */
    if (worker->slower && (worker->open || ss_reducer_open(&worker->reducer, &worker->settings, &error)))
        ss_work_on_chunks(&pipeline->chunks, &worker->reducer, worker->slower, worker->helps);
    else if (worker == pipeline->workers)
        ss_chunks_stop(&pipeline->chunks, &error);
    ss_reducer_close(&worker->reducer);
    worker->open = false;
    ss_chunks_stand_by(&pipeline->chunks);
    return NULL;
}

/* Signals are left to the caller's threads. */
static bool launch(Pipeline *pipeline) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 4 << 20);
    for (int i = 0; i < pipeline->worker_count; i++)
        pipeline->workers[i].running =
            pthread_create(&pipeline->workers[i].thread, &attributes, work, &pipeline->workers[i]) == 0;
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return pipeline->workers[0].running;
}

static bool create_workers(Pipeline *pipeline, Input *input, const PipelineSettings *settings) {
    if (!(pipeline->workers = calloc(MOST_NVDEC_WORKERS + settings->threads + 1, sizeof *pipeline->workers)))
        return false;
    Chunks *chunks = &pipeline->chunks;
    const int64_t pieces = survey(&chunks->packets, settings->expected_end);
    DecodeThread *first = pipeline->workers;
    first->settings = (ReducerSettings){input,
                                        settings->options,
                                        settings->size,
                                        &pipeline->pool,
                                        .threads = 1,
                                        .nvdec = true,
                                        .keep_on_device = settings->keep_on_device,
                                        .sampler = settings->sampler};
    first->open = settings->nvdec_bytes > 0;
    const bool nvdec = first->open && ss_reducer_open(&first->reducer, &first->settings, NULL) &&
                       ss_reducer_try_nvdec(&first->reducer, &chunks->packets);
    if (first->open && !nvdec) {
        ss_reducer_close(&first->reducer);
        first->open = false;
    }
    const WorkerCounts counts =
        count_workers(input, settings, settings->expected_end - chunks->packets.skipped, pieces, nvdec);
    chunks->workers = counts.nvdec + counts.software;
    /* The GPU's measures need one thread that may wait for them; the CPU's take every thread in turn. */
    pipeline->worker_count = settings->gpu_measures ? chunks->workers + 1 : SS_MAX(chunks->workers, settings->threads);
    chunks->longest_span = (int)SS_MIN(SPAN_PICTURE_BYTES / pipeline->pool.picture_bytes,
                                       settings->sampler.take ? LONGEST_SAMPLED_SPAN : LONGEST_SPAN);
    chunks->most_packet_bytes = (int64_t)chunks->workers * (24 << 20);
    for (int i = 0; i < pipeline->worker_count; i++) {
        DecodeThread *worker = &pipeline->workers[i];
        worker->pipeline = pipeline;
        worker->settings = first->settings;
        worker->settings.nvdec = i < counts.nvdec;
        worker->settings.threads = counts.frame_threads;
        worker->settings.fast = settings->options->fast && !nvdec;
        worker->helps = !settings->gpu_measures && !worker->settings.nvdec;
        worker->slower = i >= chunks->workers ? 0 : nvdec && !worker->settings.nvdec ? NVDEC_SPEEDUP : 1;
    }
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
    pipeline->chunks.packets.input = input;
    pipeline->chunks.pool = &pipeline->pool;
    pipeline->chunks.team = settings->team;
    pipeline->chunks.expected_end = settings->expected_end;
    if (!ss_skip_packets(&pipeline->chunks.packets, settings->timeline, settings->first_frame, settings->first_time)) {
        pipeline->chunks.false_start = pipeline->chunks.stopping = true;
        return pipeline;
    }
    if (create_workers(pipeline, input, settings) && launch(pipeline))
        return pipeline;
    ss_pipeline_end(pipeline, &(PipelineReport){0}, NULL);
    ss_out_of_memory(error);
    return NULL;
}

int ss_pipeline_take(Pipeline *pipeline, Decoded *frames, int most) {
    return ss_chunks_take(&pipeline->chunks, frames, most);
}

void ss_pipeline_give_back(Pipeline *pipeline, const Decoded *frames, int count) {
    for (int i = 0; i < count; i++)
        ss_decoded_release(&pipeline->pool, frames[i]);
}

bool ss_pipeline_end(Pipeline *pipeline, PipelineReport *report, shotseg_error *error) {
    Chunks *chunks = &pipeline->chunks;
    ss_chunks_stop(chunks, NULL);
    *report = (PipelineReport){0};
    for (int i = 0; i < pipeline->worker_count; i++) {
        DecodeThread *worker = &pipeline->workers[i];
        if (worker->running)
            pthread_join(worker->thread, NULL);
        if (worker->open)
            ss_reducer_close(&worker->reducer);
        report->nvdec_frames += worker->reducer.nvdec_frames;
        report->software_frames += worker->reducer.software_frames;
        report->skipped_frames += worker->reducer.skipped_frames;
    }

    report->loss = chunks->packets.loss;
    report->read_failure = chunks->packets.failure;
    report->false_start = chunks->false_start;
    report->damaged_end = chunks->damaged_end;
    report->first_packet = chunks->packets.skipped;
    report->chunks = chunks->started;
    report->dropped_chunks = chunks->dropped;
    const bool sound = !chunks->error.status || ss_fail(error, chunks->error.status, "%s", chunks->error.message);
    ss_chunks_free(chunks);
    ss_pool_free(&pipeline->pool);
    free(pipeline->workers);
    free(pipeline);
    return sound;
}

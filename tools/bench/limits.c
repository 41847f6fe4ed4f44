#include "tools/bench/limits.h"

#include "base/clock.h"
#include "base/error.h"
#include "compute/gpu.h"
#include "decode/parallel/nvdec.h"
#include "decode/parallel/pipeline.h"
#include "decode/source/packets.h"
#include "result/result.h"

#include <glib.h>
#include <omp.h>

static const double DECODING_SECONDS = 1.5;

/* Decodes from `share` of the way through the file, again and again, and returns frames a second; 0 if it cannot. */
typedef struct {
    Input input;
    Decoder decoder;
    AVBufferRef *nvdec; /* NULL for software decoding */
    AVPacket *packet;
    AVFrame *frame;
    int64_t packets, frames; /* so far */
} DecodingTrial;

static int64_t start_time(const Input *input) {
    return input->format->start_time == AV_NOPTS_VALUE ? 0 : input->format->start_time;
}

/* Opens the file and seeks `share` of the way into it, so that the threads decode different parts. */
static bool open_trial(DecodingTrial *trial, const char *path, double share) {
    if (!ss_input_open(&trial->input, path, NULL, NULL))
        return false;
    trial->packet = av_packet_alloc();
    trial->frame = av_frame_alloc();
    if (!trial->packet || !trial->frame)
        return false;
    if (!ss_decoder_open(&trial->decoder, &trial->input, (DecoderSettings){1, trial->nvdec}, NULL))
        return false;
    AVFormatContext *format = trial->input.format;
    if (format->duration > 0)
        av_seek_frame(format, -1, start_time(&trial->input) + (int64_t)(share * (double)format->duration),
                      AVSEEK_FLAG_BACKWARD);
    return true;
}

/* False if NVDEC was asked for and the decoder fell back to software. */
static bool count_frames(DecodingTrial *trial) {
    Stamp stamp;
    while (ss_decoder_receive(&trial->decoder, trial->frame, &stamp)) {
        if (trial->nvdec && !trial->frame->hw_frames_ctx)
            return false;
        trial->frames++;
    }
    return true;
}

/* Decodes at least one more frame, and goes on until `deadline`, from the beginning whenever the file ends. False if
 * it cannot. */
static bool decode_until(DecodingTrial *trial, double deadline) {
    const int64_t frames_before = trial->frames;
    for (int64_t frames_at_last_end = -1; trial->frames == frames_before || ss_now() < deadline;) {
        const bool ended = ss_read_past_failures(&trial->input, trial->packet, &(int){0}) < 0;
        if (ended || trial->packet->stream_index == trial->input.stream->index)
            ss_decoder_send(&trial->decoder, ended ? NULL : trial->packet, trial->packets++);
        av_packet_unref(trial->packet);
        if (!count_frames(trial))
            return false;
        if (!ended)
            continue;
        if (trial->frames == frames_at_last_end)
            return false; /* a whole pass gave no frame */
        frames_at_last_end = trial->frames;
        if (av_seek_frame(trial->input.format, -1, start_time(&trial->input), AVSEEK_FLAG_BACKWARD) < 0)
            return false;
        ss_decoder_reset(&trial->decoder);
    }
    return true;
}

/* One decoder's frames a second, or 0 if it cannot decode the file. Every thread of the team must call this. */
static double decode_for_a_while(const char *path, double share, AVBufferRef *nvdec) {
    DecodingTrial trial = {.nvdec = nvdec};
    bool ready = open_trial(&trial, path, share);
    if (ready)
        ready = decode_until(&trial, 0);
        /* NVDEC's decoders are built one after the other. Timed from their own starts, each would have more than its
         * share. */
#pragma omp barrier
    const double start = ss_now();
    trial.frames = 0;
    if (ready)
        decode_until(&trial, start + DECODING_SECONDS);
    const double rate = trial.frames ? (double)trial.frames / (ss_now() - start) : 0;
#pragma omp barrier
    av_packet_free(&trial.packet);
    av_frame_free(&trial.frame);
    ss_decoder_close(&trial.decoder);
    ss_input_close(&trial.input);
    return rate;
}

/* One decoder on each thread, or as many on the GPU as a detection uses at most. */
static double decoding_limit(const shotseg_options *options, const char *path, bool on_gpu) {
    double rate = 0;
#pragma omp parallel num_threads(on_gpu ? MOST_NVDEC_WORKERS : options->threads) reduction(+ : rate)
    {
        GpuQueue *queue = NULL;
        AVBufferRef *nvdec = NULL;
        if (on_gpu)
            queue = ss_gpu_queue_open(options->device, QUEUE_INDEPENDENT);
        if (queue)
            nvdec = ss_nvdec_open(options->device, queue);
        const double own = decode_for_a_while(path, (double)omp_get_thread_num() / omp_get_num_threads(), nvdec);
        if (!on_gpu || nvdec)
            rate += own;
        av_buffer_unref(&nvdec);
        ss_gpu_queue_close(queue);
    }
    return rate;
}

static json_t *measure_backend(const Experiment *experiment, const char *path, bool cuda, double cores,
                               shotseg_error *error) {
    shotseg_options options = experiment->options;
    options.profile = SHOTSEG_PROFILE_DEFAULT;
    options.backend = cuda ? SHOTSEG_BACKEND_CUDA : SHOTSEG_BACKEND_OMP;
    double rate;
    shotseg_result *result = ss_time_detection(&options, path, &rate, error);
    if (!result)
        return NULL;
    const bool used_nvdec = result->run.nvdec_frames > 0;
    shotseg_result_free(result);
    double nvdec = 0;
    if (used_nvdec)
        nvdec = decoding_limit(&options, path, true);
    const double limit = cores + nvdec;
    g_autofree char *name = g_utf8_make_valid(path, -1);
    return json_pack("{ss ss sf sf sf sf}", "name", name, "backend", cuda ? "cuda" : "omp", "frames_per_second", rate,
                     "cores_limit", cores, "nvdec_limit", nvdec, "share", limit > 0 ? rate / limit : 0);
}

json_t *ss_measure_limits(const Experiment *experiment, const char *path, shotseg_error *error) {
    const double cores = decoding_limit(&experiment->options, path, false);
    json_t *rows = json_array();
    for (int cuda = 0; cuda <= 1; cuda++) {
        const bool wanted = cuda ? experiment->gpu : experiment->cpu;
        if (!wanted)
            continue;
        json_t *row = measure_backend(experiment, path, cuda, cores, error);
        if (!row) {
            json_decref(rows);
            return NULL;
        }
        json_array_append_new(rows, row);
    }
    return rows;
}

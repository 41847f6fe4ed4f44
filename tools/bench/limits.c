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

/* A decoder of the limit runs at least so long, and no longer unless its first frames take that. */
static const double DECODING_SECONDS = 1;

/* Decodes from `share` of the way through the file, again and again, and returns frames a second; 0 if it cannot. */
static double decode_for_a_while(const char *path, double share, AVBufferRef *nvdec) {
    Input input;
    Decoder decoder = {0};
    AVPacket *packet = av_packet_alloc();
    AVFrame *frame = av_frame_alloc();
    bool going = ss_input_open(&input, path, NULL, NULL) && packet && frame &&
                 ss_decoder_open(&decoder, &input, (DecoderSettings){1, nvdec}, NULL);
    const int64_t beginning = going && input.format->start_time != AV_NOPTS_VALUE ? input.format->start_time : 0;
    if (going && input.format->duration > 0)
        av_seek_frame(input.format, -1, beginning + (int64_t)(share * (double)input.format->duration),
                      AVSEEK_FLAG_BACKWARD);
#pragma omp barrier
    int64_t frames = -1, packets = 0, at_last_end = -2;
    double started = 0, now = 0; /* from the first frame on, so that building the decoder is left out */
    while (going && now - started < DECODING_SECONDS) {
        const bool ended = ss_read_past_failures(&input, packet, &(int){0}) < 0;
        if (ended || packet->stream_index == input.stream->index)
            ss_decoder_send(&decoder, ended ? NULL : packet, packets++);
        av_packet_unref(packet);
        for (Stamp stamp; ss_decoder_receive(&decoder, frame, &stamp) && (going = !nvdec || frame->hw_frames_ctx);) {
            now = ss_now();
            started = frames++ < 0 ? now : started;
        }
        if (ended) {
            going =
                going && frames > at_last_end && av_seek_frame(input.format, -1, beginning, AVSEEK_FLAG_BACKWARD) >= 0;
            at_last_end = frames;
            ss_decoder_reset(&decoder);
        }
    }
    av_packet_free(&packet);
    av_frame_free(&frame);
    ss_decoder_close(&decoder);
    ss_input_close(&input);
    return now > started ? (double)frames / (now - started) : 0;
}

/* One decoder on each thread, or as many on the GPU as a detection uses at most. */
static double decoding_limit(const shotseg_options *options, const char *path, bool on_gpu) {
    double rate = 0;
#pragma omp parallel num_threads(on_gpu ? MOST_NVDEC_WORKERS : options->threads) reduction(+ : rate)
    {
        void *queue = on_gpu ? ss_gpu_queue_open(options->device) : NULL;
        AVBufferRef *nvdec = queue ? ss_nvdec_open(options->device, queue) : NULL;
        const double own = decode_for_a_while(path, (double)omp_get_thread_num() / omp_get_num_threads(), nvdec);
        rate += on_gpu && !nvdec ? 0 : own;
        av_buffer_unref(&nvdec);
        if (queue)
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
    const double nvdec = used_nvdec ? decoding_limit(&options, path, true) : 0, limit = cores + nvdec;
    g_autofree char *name = g_utf8_make_valid(path, -1);
    return json_pack("{ss ss sf sf sf sf}", "name", name, "backend", cuda ? "cuda" : "omp", "frames_per_second", rate,
                     "cores_limit", cores, "nvdec_limit", nvdec, "share", limit > 0 ? rate / limit : 0);
}

json_t *ss_measure_limits(const Experiment *experiment, const char *path, shotseg_error *error) {
    const double cores = decoding_limit(&experiment->options, path, false);
    json_t *rows = json_array();
    for (int cuda = !experiment->cpu; rows && cuda <= experiment->gpu; cuda++)
        if (json_array_append_new(rows, measure_backend(experiment, path, cuda, cores, error)) != 0)
            g_clear_pointer(&rows, json_decref);
    return rows;
}

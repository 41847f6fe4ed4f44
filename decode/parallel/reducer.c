#include "decode/parallel/reducer.h"

#include "base/error.h"
#include "decode/nal_units.h"
#include "decode/parallel/nvdec.h"
#include "decode/row_scan.h"
#include "omp/reduce.h"

#include <libavutil/crc.h>
#include <libavutil/hwcontext.h>

void ss_decoded_release(PicturePool *pool, Decoded decoded) {
    ss_pool_give(pool, decoded.picture);
    av_buffer_unref(&decoded.sample);
    av_buffer_unref(&decoded.scan);
}

static bool open_decoder(Reducer *reducer, shotseg_error *error) {
    const ReducerSettings *settings = &reducer->settings;
    DecoderSettings decoder = {.threads = settings->threads,
                               .skip_loop_filter = settings->fast,
                               .for_detection = true,
                               .lowres = settings->lowres};
    if (settings->nvdec) {
        reducer->queue = ss_gpu_queue_open(settings->options->device, QUEUE_INDEPENDENT);
        if (reducer->queue)
            decoder.nvdec = ss_nvdec_open(settings->options->device, reducer->queue);
        if (!decoder.nvdec)
            return ss_fail(error, SHOTSEG_ERROR_DEVICE, "FFmpeg cannot use the GPU");
    }
    const bool opened = ss_decoder_open(&reducer->decoder, settings->input, decoder, error);
    av_buffer_unref(&decoder.nvdec);
    return opened;
}

/* Without a sample, an observer reads the frames that it needs again afterwards, which a pipe does not allow. */
static bool open_full_size_decoder(Reducer *reducer, shotseg_error *error) {
    const ReducerSettings *settings = &reducer->settings;
    const Input *input = settings->input;
    if (!settings->lowres || !settings->sampler.take || !input->piped)
        return true;
    reducer->last_packet = av_packet_alloc();
    if (!reducer->last_packet)
        return ss_out_of_memory(error);
    return ss_decoder_open(&reducer->full_size, input, (DecoderSettings){.threads = 1}, error);
}

bool ss_reducer_open(Reducer *reducer, const ReducerSettings *settings, shotseg_error *error) {
    *reducer = (Reducer){*settings, .frame = av_frame_alloc()};
    if (!reducer->frame)
        return ss_out_of_memory(error);
    if (!open_decoder(reducer, error))
        return false;
    return open_full_size_decoder(reducer, error);
}

void ss_reducer_close(Reducer *reducer) {
    av_frame_free(&reducer->frame);
    av_packet_free(&reducer->last_packet);
    ss_decoder_close(&reducer->decoder);
    ss_decoder_close(&reducer->full_size);
    ss_converter_free(&reducer->converter);
    ss_gpu_queue_close(reducer->queue);
    reducer->queue = NULL;
}

bool ss_reducer_try_nvdec(Reducer *reducer, PacketList *packets) {
    Decoder *decoder = &reducer->decoder;
    for (const PacketNode *node = packets->first; node; node = node->next) {
        ss_reducer_send(reducer, node);
        if (decoder->codec->hw_frames_ctx) {
            reducer->has_first_packet = node == packets->first;
            break;
        }
        Stamp stamp;
        if (ss_decoder_receive(decoder, reducer->frame, &stamp))
            break;
        if (!node->next && !packets->ended && packets->count - packets->skipped < PACKETS_IN_DECODER)
            ss_packets_append(packets, ss_packets_read(packets));
    }
    av_frame_unref(reducer->frame);
    return decoder->codec->hw_frames_ctx && decoder->codec->pix_fmt == AV_PIX_FMT_CUDA;
}

/* A reset makes FFmpeg build its H.264 NVDEC decoder anew, which stalls all the others. An IDR picture needs none. */
static bool can_go_on_without_reset(const Reducer *reducer, const PacketNode *keyframe) {
    return reducer->queue && !reducer->drained && keyframe->number > reducer->decoder.last_sent &&
           ss_is_idr(reducer->settings.input->stream->codecpar, keyframe->packet);
}

static void drop_ready_frames(Reducer *reducer) {
    Stamp stamp;
    while (ss_decoder_receive(&reducer->decoder, reducer->frame, &stamp))
        av_frame_unref(reducer->frame);
}

void ss_reducer_restart(Reducer *reducer, const PacketNode *keyframe) {
    if (keyframe->number != reducer->decoder.last_sent)
        reducer->has_first_packet = false;
    if (reducer->has_first_packet || !reducer->used)
        return;
    if (can_go_on_without_reset(reducer, keyframe))
        drop_ready_frames(reducer);
    else
        ss_decoder_reset(&reducer->decoder);
    reducer->used = false;
}

void ss_reducer_send(Reducer *reducer, const PacketNode *node) {
    reducer->used = true;
    reducer->drained = !node;
    if (reducer->has_first_packet) {
        reducer->has_first_packet = false;
        return;
    }
    if (node && reducer->last_packet) {
        av_packet_unref(reducer->last_packet);
        reducer->decoder.out_of_memory |= av_packet_ref(reducer->last_packet, node->packet) < 0;
    }
    ss_decoder_send(&reducer->decoder, node ? node->packet : NULL, node ? node->number : 0);
}

/* The user's crop and the video's size count whole pixels, so they shrink with the frame. */
static bool view_frame(const ReducerSettings *settings, Converter *converter, const AVFrame *frame, Image *image,
                       shotseg_error *error) {
    const int lowres = settings->lowres;
    shotseg_video video = settings->input->video;
    video.width = AV_CEIL_RSHIFT(video.width, lowres);
    video.height = AV_CEIL_RSHIFT(video.height, lowres);
    const shotseg_rectangle whole = settings->options->crop;
    const shotseg_rectangle crop = {whole.x >> lowres, whole.y >> lowres, whole.width >> lowres,
                                    whole.height >> lowres};
    return ss_frame_image(converter, frame, crop, &video, image, error);
}

static bool gpu_failure(shotseg_error *error) {
    return ss_fail(error, SHOTSEG_ERROR_DEVICE, "the GPU failed or is full");
}

bool ss_reduce_frame(const ReducerSettings *settings, Converter *converter, const AVFrame *frame, GpuQueue *queue,
                     Decoded *decoded, shotseg_error *error) {
    Image image;
    if (!view_frame(settings, converter, frame, &image, error))
        return false;
    decoded->picture = ss_pool_take(settings->pool);
    if (!decoded->picture.pixels)
        return ss_out_of_memory(error);
    if (!queue)
        ss_reduce(&image, settings->size, decoded->picture.pixels);
    else if (!ss_gpu_reduce(queue, &image, 0, 1, settings->size, &decoded->picture))
        return gpu_failure(error);

    /* A frame that was decoded at a lower resolution says nothing about the video's own. */
    if (!settings->sampler.scans || settings->lowres || !ss_scan_is_due(&decoded->stamp, &settings->input->video))
        return true;
    decoded->scan = ss_scan_rows(&image, queue);
    if (decoded->scan)
        return true;
    return queue ? gpu_failure(error) : ss_out_of_memory(error);
}

static bool copy_to_host(const AVFrame *on_device, AVFrame *copy) {
    if (av_hwframe_transfer_data(copy, on_device, 0) < 0)
        return false;
    if (av_frame_copy_props(copy, on_device) < 0)
        return false;
    return av_frame_apply_cropping(copy, AV_FRAME_CROP_UNALIGNED) >= 0;
}

static bool decode_at_full_size(Reducer *reducer, AVFrame *frame) {
    if (!reducer->last_packet)
        return false;
    Stamp stamp;
    ss_decoder_send(&reducer->full_size, reducer->last_packet, 0);
    return ss_decoder_receive(&reducer->full_size, frame, &stamp);
}

/* The sampler gets a frame at full size in host memory, or nothing. */
static AVBufferRef *take_sample(Reducer *reducer, const Stamp *stamp) {
    const Sampler *sampler = &reducer->settings.sampler;
    if (!sampler->take || !sampler->wants(sampler->user, stamp))
        return NULL;
    const bool on_device = reducer->frame->hw_frames_ctx;
    if (!on_device && !reducer->settings.lowres)
        return sampler->take(sampler->user, reducer->frame, stamp);
    AVFrame *whole = av_frame_alloc();
    if (!whole)
        return NULL;
    const bool made = on_device ? copy_to_host(reducer->frame, whole) : decode_at_full_size(reducer, whole);
    AVBufferRef *sample = made ? sampler->take(sampler->user, whole, stamp) : NULL;
    av_frame_free(&whole);
    return sample;
}

static bool use_frame(Reducer *reducer, Decoded *decoded, shotseg_error *error) {
    GpuQueue *queue = reducer->frame->hw_frames_ctx ? reducer->queue : NULL;
    reducer->nvdec_frames += queue != NULL;
    reducer->software_frames += !queue;
    if (!ss_reduce_frame(&reducer->settings, &reducer->converter, reducer->frame, queue, decoded, error))
        return false;
    decoded->sample = take_sample(reducer, &decoded->stamp);
    return true;
}

bool ss_reducer_receive(Reducer *reducer, Decoded *decoded, shotseg_error *error) {
    *decoded = (Decoded){0};
    const bool received = ss_decoder_receive(&reducer->decoder, reducer->frame, &decoded->stamp);
    if (reducer->decoder.too_large)
        return ss_fail(error, SHOTSEG_ERROR_LIMIT, "its pictures are past the limit of %d pixels", SHOTSEG_MAX_PIXELS);
    if (reducer->decoder.out_of_memory)
        return ss_out_of_memory(error);
    if (!received)
        return true;
    const bool used = use_frame(reducer, decoded, error);
    av_frame_unref(reducer->frame);
    return used;
}

uint32_t ss_reducer_checksum(const Reducer *reducer, const Decoded *decoded) {
    /* Frames are timed by dts only where they lack a pts. */
    const Stamp *stamp = &decoded->stamp;
    const int64_t identity[] = {stamp->packet, stamp->pts == SHOTSEG_NO_PTS ? stamp->dts : 0, stamp->damaged};
    const AVCRC *table = av_crc_get_table(AV_CRC_32_IEEE_LE);
    const uint32_t of_identity = av_crc(table, 0, (const uint8_t *)identity, sizeof identity);
    return av_crc(table, of_identity, decoded->picture.pixels, reducer->settings.pool->picture_bytes);
}

#include "decode/parallel/reducer.h"

#include "base/error.h"
#include "compute/gpu.h"
#include "decode/parallel/idr.h"
#include "decode/parallel/nvdec.h"
#include "omp/reduce.h"

#include <libavutil/crc.h>
#include <libavutil/hwcontext.h>

void ss_decoded_release(PicturePool *pool, Decoded decoded) {
    ss_pool_give(pool, decoded.picture);
    av_buffer_unref(&decoded.sample);
}

bool ss_reducer_open(Reducer *reducer, const ReducerSettings *settings, shotseg_error *error) {
    *reducer = (Reducer){*settings, .frame = av_frame_alloc(), .scratch = malloc(settings->pool->picture_bytes)};
    if (!reducer->frame || !reducer->scratch)
        return ss_out_of_memory(error);
    DecoderSettings decoder = {
        .threads = settings->threads, .skip_loop_filter = settings->fast, .repeatable_repair = true};
    const int device = settings->options->device;
    if (settings->nvdec &&
        (!(reducer->queue = ss_gpu_queue_open(device)) || !(decoder.nvdec = ss_nvdec_open(device, reducer->queue))))
        return ss_fail(error, SHOTSEG_ERROR_DEVICE, "FFmpeg cannot use the GPU");
    const bool opened = ss_decoder_open(&reducer->decoder, settings->input, decoder, error);
    av_buffer_unref(&decoder.nvdec);
    if (opened && settings->fast && settings->threads == 1 && ss_can_skip(reducer->decoder.codec->codec_id))
        return ss_skipper_attach(&reducer->skipper, &reducer->decoder) || ss_out_of_memory(error);
    return opened;
}

void ss_reducer_close(Reducer *reducer) {
    av_frame_free(&reducer->frame);
    av_buffer_unref(&reducer->waiting.sample);
    ss_decoder_close(&reducer->decoder);
    ss_skipper_free(&reducer->skipper);
    ss_converter_free(&reducer->converter);
    if (reducer->queue)
        ss_gpu_queue_close(reducer->queue);
    free(reducer->scratch);
    reducer->queue = reducer->scratch = NULL;
}

bool ss_reducer_try_nvdec(Reducer *reducer, PacketList *packets) {
    Decoder *decoder = &reducer->decoder;
    for (const PacketNode *node = packets->first; node; node = node->next) {
        ss_reducer_send(reducer, node->packet, node->number);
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

void ss_reducer_restart(Reducer *reducer, const PacketNode *keyframe) {
    if ((reducer->has_first_packet &= keyframe->number == reducer->decoder.last_sent))
        return;
    /* A reset makes FFmpeg build its H.264 NVDEC decoder anew, which stalls all the others. */
    if (reducer->used && reducer->queue && !reducer->drained && keyframe->number > reducer->decoder.last_sent &&
        ss_is_idr(reducer->decoder.codec, keyframe->packet))
        for (Stamp stamp; ss_decoder_receive(&reducer->decoder, reducer->frame, &stamp);)
            av_frame_unref(reducer->frame);
    else if (reducer->used)
        ss_decoder_reset(&reducer->decoder);
    ss_skipper_reset(&reducer->skipper);
    ss_decoded_release(reducer->settings.pool, reducer->waiting);
    reducer->waiting = (Decoded){0};
    reducer->used = reducer->has_shown = false;
}

void ss_reducer_send(Reducer *reducer, const AVPacket *packet, int64_t number) {
    reducer->used = true;
    reducer->drained = !packet;
    if (reducer->has_first_packet)
        reducer->has_first_packet = false;
    else if (packet && reducer->skipper.painted)
        ss_skipper_send(&reducer->skipper, &reducer->decoder, packet, number);
    else
        ss_decoder_send(&reducer->decoder, packet, number);
}

static bool reduce_on_device(Reducer *reducer, const Image *image, Picture *picture) {
    const ReducerSettings *settings = &reducer->settings;
    const Picture reduced = *picture = ss_pool_take(settings->pool, true);
    if (!reduced.pixels || !ss_gpu_reduce(reducer->queue, image, settings->size, reduced.pixels))
        return false;
    if (settings->keep_on_device)
        return true;
    *picture = ss_pool_take(settings->pool, false);
    const bool copied =
        picture->pixels && ss_gpu_copy(reducer->queue, picture->pixels, reduced.pixels, settings->pool->picture_bytes);
    ss_pool_give(settings->pool, reduced);
    return copied;
}

static bool reduce(Reducer *reducer, Picture *picture, shotseg_error *error) {
    const ReducerSettings *settings = &reducer->settings;
    Image image;
    if (!ss_frame_image(&reducer->converter, reducer->frame, settings->options->crop, &settings->input->video, &image,
                        error))
        return false;
    if (reducer->frame->hw_frames_ctx) {
        reducer->nvdec_frames++;
        return reduce_on_device(reducer, &image, picture) ||
               ss_fail(error, SHOTSEG_ERROR_DEVICE, "the GPU failed or is full");
    }
    reducer->software_frames++;
    if (!(*picture = ss_pool_take(settings->pool, false)).pixels)
        return ss_out_of_memory(error);
    ss_reduce(&image, settings->size, picture->pixels);
    return true;
}

static AVBufferRef *sample(const Reducer *reducer, const Stamp *stamp) {
    const Sampler *sampler = &reducer->settings.sampler;
    if (!sampler->take || !sampler->wants(sampler->user, stamp))
        return NULL;
    if (!reducer->frame->hw_frames_ctx)
        return sampler->take(sampler->user, reducer->frame, stamp);
    AVFrame *copy = av_frame_alloc();
    const bool copied = copy && av_hwframe_transfer_data(copy, reducer->frame, 0) >= 0 &&
                        av_frame_copy_props(copy, reducer->frame) >= 0 &&
                        av_frame_apply_cropping(copy, AV_FRAME_CROP_UNALIGNED) >= 0;
    AVBufferRef *taken = copied ? sampler->take(sampler->user, copy, stamp) : NULL;
    av_frame_free(&copy);
    return taken;
}

static bool decode(Reducer *reducer, Decoded *decoded, shotseg_error *error) {
    const bool got = ss_decoder_receive(&reducer->decoder, reducer->frame, &decoded->stamp);
    if (reducer->decoder.too_large)
        return ss_fail(error, SHOTSEG_ERROR_LIMIT, "its pictures are past the limit of %d pixels", SHOTSEG_MAX_PIXELS);
    if (reducer->decoder.out_of_memory)
        return ss_out_of_memory(error);
    const bool reduced = !got || reduce(reducer, &decoded->picture, error);
    if (got && reduced)
        decoded->sample = sample(reducer, &decoded->stamp);
    av_frame_unref(reducer->frame);
    return reduced;
}

bool ss_reducer_receive(Reducer *reducer, Decoded *decoded, shotseg_error *error) {
    const size_t bytes = reducer->settings.pool->picture_bytes;
    Decoded *waiting = &reducer->waiting;
    *decoded = (Decoded){0};
    if (!waiting->picture.pixels && !decode(reducer, waiting, error))
        return false;
    if (!waiting->picture.pixels)
        return true;
    if (ss_skipper_take(&reducer->skipper, &waiting->stamp, &decoded->stamp)) {
        if (!(decoded->picture = ss_pool_take(reducer->settings.pool, false)).pixels)
            return ss_out_of_memory(error);
        memcpy(decoded->picture.pixels, reducer->has_shown ? reducer->scratch : waiting->picture.pixels, bytes);
        reducer->skipped_frames++;
        return true;
    }
    *decoded = *waiting;
    *waiting = (Decoded){0};
    if ((reducer->has_shown = reducer->skipper.painted))
        memcpy(reducer->scratch, decoded->picture.pixels, bytes);
    return true;
}

bool ss_reducer_checksum(Reducer *reducer, const Decoded *decoded, uint32_t *checksum) {
    const size_t bytes = reducer->settings.pool->picture_bytes;
    const Picture picture = decoded->picture;
    if (picture.on_device && !ss_gpu_copy(reducer->queue, reducer->scratch, picture.pixels, bytes))
        return false;
    /* Frames are timed by dts only where they lack a pts. */
    const Stamp *stamp = &decoded->stamp;
    const int64_t identity[] = {stamp->packet, stamp->pts == SHOTSEG_NO_PTS ? stamp->dts : 0, stamp->damaged};
    const AVCRC *table = av_crc_get_table(AV_CRC_32_IEEE_LE);
    *checksum = av_crc(table, av_crc(table, 0, (const uint8_t *)identity, sizeof identity),
                       picture.on_device ? reducer->scratch : picture.pixels, bytes);
    return true;
}

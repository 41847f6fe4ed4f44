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

bool ss_video_engine_open(VideoEngine *engine, const EngineSettings *settings, shotseg_error *error) {
    *engine = (VideoEngine){*settings, .frame = av_frame_alloc(), .scratch = malloc(settings->pool->picture_bytes)};
    if (!engine->frame || !engine->scratch)
        return ss_out_of_memory(error);
    DecoderSettings decoder = {
        .threads = settings->threads, .skip_loop_filter = settings->fast, .repeatable_repair = true};
    const int device = settings->options->device;
    if (settings->nvdec &&
        (!(engine->queue = ss_gpu_queue_open(device)) || !(decoder.nvdec = ss_nvdec_open(device, engine->queue))))
        return ss_fail(error, SHOTSEG_ERROR_DEVICE, "FFmpeg cannot use the GPU");
    const bool opened = ss_decoder_open(&engine->decoder, settings->input, decoder, error);
    av_buffer_unref(&decoder.nvdec);
    if (opened && settings->fast && settings->threads == 1 && ss_can_skip(engine->decoder.codec->codec_id))
        return ss_skipper_attach(&engine->skipper, &engine->decoder) || ss_out_of_memory(error);
    return opened;
}

void ss_video_engine_close(VideoEngine *engine) {
    av_frame_free(&engine->frame);
    av_buffer_unref(&engine->waiting.sample);
    ss_decoder_close(&engine->decoder);
    ss_skipper_free(&engine->skipper);
    ss_converter_free(&engine->converter);
    if (engine->queue)
        ss_gpu_queue_close(engine->queue);
    free(engine->scratch);
    engine->queue = engine->scratch = NULL;
}

bool ss_video_engine_try_nvdec(VideoEngine *engine, PacketList *packets) {
    Decoder *decoder = &engine->decoder;
    for (const PacketNode *node = packets->first; node; node = node->next) {
        ss_video_engine_send(engine, node->packet, node->number);
        if (decoder->codec->hw_frames_ctx) {
            engine->has_first_packet = node == packets->first;
            break;
        }
        Stamp stamp;
        if (ss_decoder_receive(decoder, engine->frame, &stamp))
            break;
        if (!node->next && !packets->ended && packets->count - packets->skipped < PACKETS_IN_DECODER)
            ss_packets_append(packets, ss_packets_read(packets));
    }
    av_frame_unref(engine->frame);
    return decoder->codec->hw_frames_ctx && decoder->codec->pix_fmt == AV_PIX_FMT_CUDA;
}

void ss_video_engine_restart(VideoEngine *engine, const PacketNode *keyframe) {
    if ((engine->has_first_packet &= keyframe->number == engine->decoder.last_sent))
        return;
    /* A reset makes FFmpeg build its H.264 NVDEC decoder anew, which stalls all the others. */
    if (engine->used && engine->queue && !engine->drained && keyframe->number > engine->decoder.last_sent &&
        ss_is_idr(engine->decoder.codec, keyframe->packet))
        for (Stamp stamp; ss_decoder_receive(&engine->decoder, engine->frame, &stamp);)
            av_frame_unref(engine->frame);
    else if (engine->used)
        ss_decoder_reset(&engine->decoder);
    ss_skipper_reset(&engine->skipper);
    ss_decoded_release(engine->settings.pool, engine->waiting);
    engine->waiting = (Decoded){0};
    engine->used = engine->has_shown = false;
}

void ss_video_engine_send(VideoEngine *engine, const AVPacket *packet, int64_t number) {
    engine->used = true;
    engine->drained = !packet;
    if (engine->has_first_packet)
        engine->has_first_packet = false;
    else if (packet && engine->skipper.painted)
        ss_skipper_send(&engine->skipper, &engine->decoder, packet, number);
    else
        ss_decoder_send(&engine->decoder, packet, number);
}

static bool reduce_on_device(VideoEngine *engine, const Image *image, Picture *picture) {
    const EngineSettings *settings = &engine->settings;
    const Picture reduced = *picture = ss_pool_take(settings->pool, true);
    if (!reduced.pixels || !ss_gpu_reduce(engine->queue, image, settings->size, reduced.pixels))
        return false;
    if (settings->keep_on_device)
        return true;
    *picture = ss_pool_take(settings->pool, false);
    const bool copied =
        picture->pixels && ss_gpu_copy(engine->queue, picture->pixels, reduced.pixels, settings->pool->picture_bytes);
    ss_pool_give(settings->pool, reduced);
    return copied;
}

static bool reduce(VideoEngine *engine, Picture *picture, shotseg_error *error) {
    const EngineSettings *settings = &engine->settings;
    Image image;
    if (!ss_frame_image(&engine->converter, engine->frame, settings->options->crop, &settings->input->video, &image,
                        error))
        return false;
    if (engine->frame->hw_frames_ctx) {
        engine->nvdec_frames++;
        return reduce_on_device(engine, &image, picture) ||
               ss_fail(error, SHOTSEG_ERROR_DEVICE, "the GPU failed or is full");
    }
    engine->software_frames++;
    if (!(*picture = ss_pool_take(settings->pool, false)).pixels)
        return ss_out_of_memory(error);
    ss_reduce(&image, settings->size, picture->pixels);
    return true;
}

static AVBufferRef *sample(const VideoEngine *engine, const Stamp *stamp) {
    const Sampler *sampler = &engine->settings.sampler;
    if (!sampler->take || !sampler->wants(sampler->user, stamp))
        return NULL;
    if (!engine->frame->hw_frames_ctx)
        return sampler->take(sampler->user, engine->frame, stamp);
    AVFrame *copy = av_frame_alloc();
    const bool copied = copy && av_hwframe_transfer_data(copy, engine->frame, 0) >= 0 &&
                        av_frame_copy_props(copy, engine->frame) >= 0 &&
                        av_frame_apply_cropping(copy, AV_FRAME_CROP_UNALIGNED) >= 0;
    AVBufferRef *taken = copied ? sampler->take(sampler->user, copy, stamp) : NULL;
    av_frame_free(&copy);
    return taken;
}

static bool decode(VideoEngine *engine, Decoded *decoded, shotseg_error *error) {
    const bool got = ss_decoder_receive(&engine->decoder, engine->frame, &decoded->stamp);
    if (engine->decoder.too_large)
        return ss_fail(error, SHOTSEG_ERROR_LIMIT, "its pictures are past the limit of %d pixels", SHOTSEG_MAX_PIXELS);
    if (engine->decoder.out_of_memory)
        return ss_out_of_memory(error);
    const bool reduced = !got || reduce(engine, &decoded->picture, error);
    if (got && reduced)
        decoded->sample = sample(engine, &decoded->stamp);
    av_frame_unref(engine->frame);
    return reduced;
}

bool ss_video_engine_receive(VideoEngine *engine, Decoded *decoded, shotseg_error *error) {
    const size_t bytes = engine->settings.pool->picture_bytes;
    Decoded *waiting = &engine->waiting;
    *decoded = (Decoded){0};
    if (!waiting->picture.pixels && !decode(engine, waiting, error))
        return false;
    if (!waiting->picture.pixels)
        return true;
    if (ss_skipper_take(&engine->skipper, &waiting->stamp, &decoded->stamp)) {
        if (!(decoded->picture = ss_pool_take(engine->settings.pool, false)).pixels)
            return ss_out_of_memory(error);
        memcpy(decoded->picture.pixels, engine->has_shown ? engine->scratch : waiting->picture.pixels, bytes);
        engine->skipped_frames++;
        return true;
    }
    *decoded = *waiting;
    *waiting = (Decoded){0};
    if ((engine->has_shown = engine->skipper.painted))
        memcpy(engine->scratch, decoded->picture.pixels, bytes);
    return true;
}

bool ss_video_engine_checksum(VideoEngine *engine, const Decoded *decoded, uint32_t *checksum) {
    const size_t bytes = engine->settings.pool->picture_bytes;
    const Picture picture = decoded->picture;
    if (picture.on_device && !ss_gpu_copy(engine->queue, engine->scratch, picture.pixels, bytes))
        return false;
    /* Frames are timed by dts only where they lack a pts. */
    const Stamp *stamp = &decoded->stamp;
    const int64_t identity[] = {stamp->packet, stamp->pts == SHOTSEG_NO_PTS ? stamp->dts : 0, stamp->damaged};
    const AVCRC *table = av_crc_get_table(AV_CRC_32_IEEE_LE);
    *checksum = av_crc(table, av_crc(table, 0, (const uint8_t *)identity, sizeof identity),
                       picture.on_device ? engine->scratch : picture.pixels, bytes);
    return true;
}

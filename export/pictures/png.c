#include "export/pictures/encoders.h"

#include <libavcodec/avcodec.h>
#include <libavutil/opt.h>

static int encode_frame(AVCodecContext *codec, const Bitmap *bitmap, AVFrame *frame, AVPacket *packet) {
    if (!codec || !frame || !packet)
        return AVERROR(ENOMEM);
    frame->width = codec->width = bitmap->width;
    frame->height = codec->height = bitmap->height;
    frame->format = codec->pix_fmt = ss_bitmap_format(bitmap);
    frame->data[0] = bitmap->pixels;
    frame->linesize[0] = bitmap->width * bitmap->channels;
    codec->time_base = (AVRational){1, 25};
    av_opt_set(codec->priv_data, "pred", "paeth", 0);
    int status = avcodec_open2(codec, NULL, NULL);
    if (status < 0)
        return status;
    status = avcodec_send_frame(codec, frame);
    if (status < 0)
        return status;
    return avcodec_receive_packet(codec, packet);
}

GBytes *ss_encode_png(const Bitmap *bitmap, shotseg_error *error) {
    AVCodecContext *codec = avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_PNG));
    AVFrame *frame = av_frame_alloc();
    AVPacket *packet = av_packet_alloc();
    GBytes *bytes = NULL;
    if (encode_frame(codec, bitmap, frame, packet) >= 0)
        bytes = g_bytes_new(packet->data, (size_t)packet->size);
    else
        ss_cannot_encode(IMAGE_PNG, bitmap, error);
    av_packet_free(&packet);
    av_frame_free(&frame);
    avcodec_free_context(&codec);
    return bytes;
}

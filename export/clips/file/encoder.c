#include "export/clips/file/encoder.h"

bool ss_encoder_allocate(Encoder *encoder, const AVCodec *kind) {
    *encoder = (Encoder){.codec = avcodec_alloc_context3(kind), .frame = av_frame_alloc(), .packet = av_packet_alloc()};
    return encoder->codec && encoder->frame && encoder->packet;
}

int ss_encoder_open(Encoder *encoder, AVFormatContext *muxer, const AVStream *source) {
    if (muxer->oformat->flags & AVFMT_GLOBALHEADER)
        encoder->codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    AVCodecParameters *parameters = avcodec_parameters_alloc();
    int status = parameters ? avcodec_open2(encoder->codec, NULL, NULL) : AVERROR(ENOMEM);
    if (status >= 0 && (status = avcodec_parameters_from_context(parameters, encoder->codec)) >= 0 &&
        !(encoder->stream = ss_muxer_add(muxer, parameters, encoder->tick, source)))
        status = AVERROR(ENOMEM);
    avcodec_parameters_free(&parameters);
    return status;
}

/* Decoding times start before the first picture. */
static int64_t time_of(const Encoder *encoder, int64_t number) {
    const int64_t known = SS_CLAMP(number, 0, (int64_t)encoder->times->len - 1);
    const int64_t step = SS_MAX(av_rescale_q(1, encoder->codec->time_base, encoder->tick), 1);
    return g_array_index(encoder->times, int64_t, known) + (number - known) * step;
}

int ss_encode(Encoder *encoder, AVFormatContext *muxer, const AVFrame *frame) {
    AVPacket *packet = encoder->packet;
    int status = avcodec_send_frame(encoder->codec, frame);
    while (status >= 0) {
        if ((status = avcodec_receive_packet(encoder->codec, packet)) < 0)
            return status == AVERROR(EAGAIN) || status == AVERROR_EOF ? 0 : status;
        if (encoder->times && packet->pts != AV_NOPTS_VALUE) {
            packet->duration = time_of(encoder, packet->pts + 1) - time_of(encoder, packet->pts);
            packet->dts = time_of(encoder, packet->dts == AV_NOPTS_VALUE ? packet->pts : packet->dts);
            packet->pts = time_of(encoder, packet->pts);
        }
        status = ss_muxer_write(muxer, encoder->stream, packet, encoder->tick);
    }
    return status;
}

void ss_encoder_close(Encoder *encoder) {
    avcodec_free_context(&encoder->codec);
    av_frame_free(&encoder->frame);
    av_packet_free(&encoder->packet);
    g_clear_pointer(&encoder->times, g_array_unref);
    *encoder = (Encoder){0};
}

#include "export/clips/file/encoder.h"

bool ss_encoder_allocate(Encoder *encoder, const AVCodec *kind) {
    *encoder = (Encoder){.codec = avcodec_alloc_context3(kind), .frame = av_frame_alloc(), .packet = av_packet_alloc()};
    return encoder->codec && encoder->frame && encoder->packet;
}

int ss_encoder_open(Encoder *encoder, Muxer *muxer, const AVStream *source) {
    if (muxer->format->oformat->flags & AVFMT_GLOBALHEADER)
        encoder->codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    int status = avcodec_open2(encoder->codec, NULL, NULL);
    if (status < 0)
        return status;
    AVCodecParameters *parameters = avcodec_parameters_alloc();
    if (!parameters)
        return AVERROR(ENOMEM);
    status = avcodec_parameters_from_context(parameters, encoder->codec);
    if (status >= 0)
        encoder->stream = ss_muxer_add(muxer, parameters, encoder->tick, source);
    avcodec_parameters_free(&parameters);
    if (status < 0)
        return status;
    return encoder->stream ? 0 : AVERROR(ENOMEM);
}

int ss_encode(Encoder *encoder, Muxer *muxer, const AVFrame *frame, PacketEditor *edit, void *user) {
    int status = avcodec_send_frame(encoder->codec, frame);
    while (status >= 0) {
        status = avcodec_receive_packet(encoder->codec, encoder->packet);
        if (status == AVERROR(EAGAIN) || status == AVERROR_EOF)
            return 0;
        if (status >= 0 && edit)
            status = edit(user, encoder->packet);
        if (status >= 0)
            status = ss_muxer_write(muxer, encoder->stream, encoder->packet, encoder->tick);
    }
    return status;
}

void ss_encoder_close(Encoder *encoder) {
    avcodec_free_context(&encoder->codec);
    av_frame_free(&encoder->frame);
    av_packet_free(&encoder->packet);
    *encoder = (Encoder){0};
}

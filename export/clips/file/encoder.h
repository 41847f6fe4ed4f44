/* What the encoders of a clip's picture and sound share. Functions return FFmpeg's status, negative on failure. */
#pragma once

#include "export/clips/file/muxer.h"

#include <libavcodec/avcodec.h>

typedef struct {
    AVCodecContext *codec;
    AVStream *stream;
    AVFrame *frame;
    AVPacket *packet;
    /* Many video encoders take only a steady clock, so pictures go in by number, and their packets get these times:
     * that of each picture and, last, that of the end. NULL for sound. */
    GArray *times;
    AVRational tick; /* of the packets */
} Encoder;

bool ss_encoder_allocate(Encoder *encoder, const AVCodec *kind);

/* Opens the codec, and adds its stream to the muxer. */
int ss_encoder_open(Encoder *encoder, AVFormatContext *muxer, const AVStream *source);

/* NULL ends the stream. */
int ss_encode(Encoder *encoder, AVFormatContext *muxer, const AVFrame *frame);

/* Safe on a zeroed one. */
void ss_encoder_close(Encoder *encoder);

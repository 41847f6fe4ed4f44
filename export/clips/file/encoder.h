/* What the encoders of a clip's picture and sound share. Functions that return int give FFmpeg's status. */
#pragma once

#include "export/clips/file/muxer.h"

#include <libavcodec/avcodec.h>

typedef struct {
    AVCodecContext *codec;
    AVStream *stream;
    AVFrame *frame; /* for the caller to fill */
    AVPacket *packet;
    AVRational tick; /* of the packets that are written */
} Encoder;

/* Changes a packet on its way from the encoder to the file. */
typedef int PacketEditor(void *user, AVPacket *packet);

/* False if memory ran out. Close it also then. */
bool ss_encoder_allocate(Encoder *encoder, const AVCodec *kind);

/* Opens the codec, and adds its stream to the muxer. */
int ss_encoder_open(Encoder *encoder, Muxer *muxer, const AVStream *source);

/* Encodes a frame and writes the packets that are ready. A NULL frame ends the stream. `edit` may be NULL. */
int ss_encode(Encoder *encoder, Muxer *muxer, const AVFrame *frame, PacketEditor *edit, void *user);

/* Safe on a zeroed one. */
void ss_encoder_close(Encoder *encoder);

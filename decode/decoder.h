/* One FFmpeg decoder that tells, of each frame, which packet it came from and whether anything was damaged. */
#pragma once

#include "decode/source/input.h"
#include "decode/timeline.h"

#include <libavcodec/avcodec.h>

enum { PACKETS_IN_DECODER = 512 }; /* more than any decoder holds back */

typedef struct {
    int threads;
    AVBufferRef *nvdec; /* a CUDA device, or NULL for software. Frames that NVDEC cannot take come from software */
    bool skip_loop_filter;
    bool repeatable_repair; /* of damaged frames, whatever the decoder did before the last keyframe */
} DecoderSettings;

typedef struct {
    AVCodecContext *codec;
    AVPacket *tagged;
    Stamp sent[PACKETS_IN_DECODER];
    int64_t last_sent;
    bool retimed;
    bool damaged; /* since the last frame came out */
    bool too_large, out_of_memory;
    int crop[4]; /* these as the container states them */
    AVRational pixel_aspect;
    enum AVFieldOrder field_order;
} Decoder;

/* Closes itself on failure. The message does not name the file. */
bool ss_decoder_open(Decoder *decoder, const Input *input, DecoderSettings settings, shotseg_error *error);
void ss_decoder_close(Decoder *decoder);

/* `number` rises by one with each packet. NULL ends the stream. Take all frames before sending more. */
void ss_decoder_send(Decoder *decoder, const AVPacket *packet, int64_t number);

/* False when another packet is needed or the stream has ended. The frame's own timestamps mean nothing. */
bool ss_decoder_receive(Decoder *decoder, AVFrame *frame, Stamp *stamp);

/* Forgets all packets, to start again at a keyframe. */
void ss_decoder_reset(Decoder *decoder);

Timeline ss_input_timeline(const Input *input);

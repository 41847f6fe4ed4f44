/* One FFmpeg decoder, which tells of each frame which packet it came from and whether anything was damaged.
 *
 * It is the bottom of both ways to read a video: frame_reader.h gives whole frames one by one, and parallel/pipeline.h
 * gives reduced pictures from many decoders at once. */
#pragma once

#include "decode/source/input.h"
#include "decode/timeline.h"

#include <libavcodec/avcodec.h>
#include <stdatomic.h>

enum { PACKETS_IN_DECODER = 512 }; /* more than any decoder holds back */

typedef struct {
    int threads;
    AVBufferRef *nvdec; /* a CUDA device, or NULL for software. Frames that NVDEC cannot take come from software */
    bool skip_loop_filter;
    /* The frames are measured and not shown. Damage is then looked for harder, and repaired in the same way whatever
     * the decoder did before the last keyframe. Such a decoder must not be moved in memory. */
    bool for_detection;
    int lowres; /* how often the pictures' sides are halved, in a codec that can: see fast/lowres.h */
} DecoderSettings;

/* A packet that is in the decoder. */
typedef struct {
    Stamp stamp;
    bool hidden;              /* by an edit list */
    bool references_expected; /* all the pictures that it is built on should be there */
    bool picture_expected;    /* it must take a buffer */
    atomic_int buffers;       /* that the decoder took for it, on any of its threads */
} SentPacket;

typedef struct {
    AVCodecContext *codec;
    const AVCodecParameters *parameters; /* the input's */
    AVPacket *tagged;                    /* a packet with its number for a pts */
    SentPacket sent[PACKETS_IN_DECODER];
    int64_t last_sent, first_unchecked; /* packet numbers */
    int64_t packets_since_keyframe;     /* negative before the first keyframe */
    bool retimed;
    bool watches_buffers; /* see hidden_damage.h */
    bool damaged;         /* since the last frame came out */
    bool too_large, out_of_memory;
    AVFrame *painted; /* see ss_decoder_show_painting */

    /* What the container states, which overrules the codec. */
    int crop[4];
    AVRational pixel_aspect;
    enum AVFieldOrder field_order;
} Decoder;

/* Closes itself on failure. The message does not name the file. */
bool ss_decoder_open(Decoder *decoder, const Input *input, DecoderSettings settings, shotseg_error *error);
void ss_decoder_close(Decoder *decoder);

/* `number` is the packet's place in the file, and may skip some. A NULL packet ends the stream. Take all frames before
 * sending more. */
void ss_decoder_send(Decoder *decoder, const AVPacket *packet, int64_t number);

/* False when another packet is needed or the stream has ended. The frame's own timestamps mean nothing. */
bool ss_decoder_receive(Decoder *decoder, AVFrame *frame, Stamp *stamp);

/* Forgets all packets, to start again at a keyframe. */
void ss_decoder_reset(Decoder *decoder);

/* The stamp that a packet's frame would have, for one that is not decoded here. The first ignores --frame-rate. */
Stamp ss_packet_stamp(const AVPacket *packet, int64_t number);
Stamp ss_decoder_stamp(const Decoder *decoder, const AVPacket *packet, int64_t number);

/* A decoder holds a frame back until its turn to be shown, but paints it at once. After this call, `painted` is the
 * picture that the last packet went into, or empty if it went into none. Only for a software decoder with one thread
 * that was opened for detection. False if memory ran out. */
bool ss_decoder_show_painting(Decoder *decoder);

/* An empty timeline for the frames of this input. */
Timeline ss_input_timeline(const Input *input);

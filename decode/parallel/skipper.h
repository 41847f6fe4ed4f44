/* --fast: leaves out a frame that no other refers to, between two that are alike, or that differ no more than the two
 * before them did. Those are decoded first, so no second pass is needed, and a cut between them keeps the frame in. */
#pragma once

#include "decode/decoder.h"

enum { GLIMPSE_WIDTH = 40, GLIMPSE_HEIGHT = 24, KEPT_GLIMPSES = 12, MOST_SKIPPED = 32 };

typedef struct {
    int64_t pts;
    uint8_t luma[GLIMPSE_WIDTH * GLIMPSE_HEIGHT];
} Glimpse;

typedef struct {
    AVFrame *painted; /* the picture that the last packet went into */
    Glimpse glimpses[KEPT_GLIMPSES];
    int64_t glimpse_count;
    Glimpse anchor;    /* the latest in time of the frames decoded */
    int64_t calm_from; /* nothing sudden happens from this time to the anchor */
    int anchor_change; /* from the anchor before; 0 after a keyframe, where another decoder may start */
    Stamp skipped[MOST_SKIPPED];
    int skipped_count;
} Skipper;

bool ss_can_skip(enum AVCodecID codec);

/* For a software decoder of one thread, before its first packet. False if memory ran out. */
bool ss_skipper_attach(Skipper *skipper, Decoder *decoder);
void ss_skipper_reset(Skipper *skipper);
void ss_skipper_free(Skipper *skipper);

/* In place of ss_decoder_send. */
void ss_skipper_send(Skipper *skipper, Decoder *decoder, const AVPacket *packet, int64_t number);

/* Takes the earliest frame that was left out before a decoded one; false if there is none. */
bool ss_skipper_take(Skipper *skipper, const Stamp *decoded, Stamp *skipped);

/* --fast for H.264, HEVC and MPEG-1 and 2: leaving out frames that no other is built on, which are mostly B-frames.
 *
 * Such a frame is shown between two others, which are decoded before it. If those two are alike, or differ no more
 * than the two before them did, nothing sudden happens between them, and the frame is left out. A cut between them
 * keeps it in, so cuts stay on their frame and no second pass is needed. */
#pragma once

#include "decode/parallel/reducer.h"

enum { GLIMPSE_WIDTH = 40, GLIMPSE_HEIGHT = 24, KEPT_GLIMPSES = 12, MOST_SKIPPED = 32 };

/* A few samples of a frame's brightness, taken as soon as it is painted. */
typedef struct {
    int64_t pts;
    uint8_t luma[GLIMPSE_WIDTH * GLIMPSE_HEIGHT];
} Glimpse;

/* Starts zeroed, and is zeroed again whenever its decoder restarts. */
typedef struct {
    Glimpse glimpses[KEPT_GLIMPSES];
    int64_t glimpse_count;
    Glimpse anchor;    /* the latest in time of the frames decoded */
    int64_t calm_from; /* nothing sudden happens from this time to the anchor */
    int anchor_change; /* from the anchor before; 0 after a keyframe, where another decoder may start */
    Stamp skipped[MOST_SKIPPED];
    int skipped_count;
} BFrameSkipper;

bool ss_has_b_frames_to_skip(enum AVCodecID codec);

/* In place of ss_reducer_send, for a reducer whose decoder shows its painting. */
void ss_b_frames_send(BFrameSkipper *skipper, Reducer *reducer, const PacketNode *node);

/* Takes the earliest frame that was left out before the time `pts`. False if there is none. */
bool ss_b_frames_take(BFrameSkipper *skipper, int64_t pts, Stamp *skipped);

/* --fast for video in which every frame is a keyframe, as in ProRes, DNxHR, FFV1, JPEG 2000 and film scans.
 *
 * Frames are taken in groups. The first frame of a group, its middle, and the first of the next group are decoded. A
 * stretch between two decoded frames is halved again unless little changes in it, or no more than in the stretch beside
 * it. So a cut is followed down to its frame, while motion is not. The frames that
 * stay undecoded are made from their decoded neighbours (in_between.h). */
#pragma once

#include "decode/parallel/reducer.h"

/* Groups begin at the packets whose numbers are multiples of this, and a decoder should start only there. */
enum { KEYFRAME_GROUP = 16 };

/* Starts zeroed. */
typedef struct {
    Decoded frames[KEYFRAME_GROUP + 1]; /* of the current group, and the first of the next */
    bool skipped[KEYFRAME_GROUP + 1];   /* not decoded */
    int count, taken;                   /* of the current group's own */
    int64_t covered_until;              /* packets before this number have been dealt with */
} KeyframeSkipper;

/* In place of ss_reducer_send, for a reducer with one thread in software. If `view[0]` begins a group, the view holds
 * the group and the packet after it. */
bool ss_keyframes_send(KeyframeSkipper *skipper, Reducer *reducer, const PacketNode *const *view, int count,
                       shotseg_error *error);

/* The next frame of the group, which the caller then owns. False if none is left: any others are in the reducer. */
bool ss_keyframes_take(KeyframeSkipper *skipper, Decoded *decoded, bool *skipped);

void ss_keyframes_forget(KeyframeSkipper *skipper, PicturePool *pool);

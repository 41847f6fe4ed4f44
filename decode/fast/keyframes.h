/* --fast for video in which every frame is a keyframe, as in ProRes, DNxHR, FFV1, JPEG 2000 and film scans.
 *
 * Frames are taken in groups. From the first frame of a group to that of the next, only those are decoded that
 * bisection.h asks for. */
#pragma once

#include "decode/fast/bisection.h"
#include "decode/parallel/reducer.h"

/* Groups begin at the packets whose numbers are multiples of this, and a decoder should start only there. */
enum { KEYFRAME_GROUP = LONGEST_BISECTION };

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

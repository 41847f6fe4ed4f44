/* --fast for long groups of pictures (GOPs): leaving out the rest of a GOP once nothing more happens in it.
 *
 * No later GOP is built on those frames, so nothing drifts. Two signs must agree. The packets up to the next keyframe
 * are all small, whereas a cut costs about as much as a keyframe. And that keyframe, which a second decoder looks at
 * ahead of its turn, is like the frame that was decoded last. The frames between the two are made from them. */
#pragma once

#include "decode/fast/in_between.h"
#include "decode/parallel/reducer.h"

enum { LONGEST_GOP = 320 }; /* a longer one is decoded whole */

/* What is known of the GOP being decoded. */
typedef struct {
    int64_t start; /* the number of its keyframe */
    int length;    /* 0 if it must be decoded whole */
    Stamp stamps[LONGEST_GOP];
    bool may_stop_at[LONGEST_GOP];
    int next_check;
    const PacketNode *next_keyframe;
    Decoded next_picture; /* of that keyframe, once it has been looked at */
    bool has_latest;

    int tail_start; /* the first frame that is left out, or 0. From there on, `stamps` are in display order */
    int tail_taken;
    PictureMatch match;
} GopPlan;

/* Starts zeroed. */
typedef struct {
    Reducer lookout; /* the second decoder, opened when first needed */
    bool has_lookout;
    uint8_t *latest; /* the last picture that came out */
    GopPlan gop;
} TailSkipper;

bool ss_has_gop_tails(enum AVCodecID codec);
void ss_tails_close(TailSkipper *skipper, PicturePool *pool);
void ss_tails_forget(TailSkipper *skipper, PicturePool *pool);

/* At each keyframe. The view holds its GOP, the next keyframe and the packet after that, unless the GOP is too long. */
void ss_tails_plan(TailSkipper *skipper, Reducer *reducer, const PacketNode *const *view, int count);

/* Before each other packet is sent: decides whether the tail begins with it, and if so ends the reducer's stream. */
bool ss_tails_consider(TailSkipper *skipper, Reducer *reducer, const PacketNode *node, shotseg_error *error);

/* Whether the rest of the GOP is left out. The reducer must then be restarted at the next keyframe. */
static inline bool ss_in_tail(const TailSkipper *skipper) {
    return skipper->gop.tail_start > 0;
}

/* For each frame that comes out of the reducer. */
bool ss_tails_note_frame(TailSkipper *skipper, const PicturePool *pool, const Decoded *decoded, shotseg_error *error);

/* When the reducer has no more: the next frame of the tail. Its pixels are NULL if there is none. */
bool ss_tails_take(TailSkipper *skipper, Reducer *reducer, Decoded *decoded, shotseg_error *error);

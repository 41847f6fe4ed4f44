/* Which packets a copied clip holds: from a keyframe before its shot to where decoding can stop. */
#pragma once

#include "decode/frame_reader.h"
#include "decode/source/packet_times.h"
#include "export/clips/clips.h"

/* Times here are the container's. */
typedef struct {
    Split *split;
    Reader reader; /* its frame is the first that the last run shows, or one with the same headers */
    Packets packets;
    SS_LIST(int64_t) frames; /* in order. A frame may be two packets, one for each field, and a packet may be none */
    size_t keyframe;         /* the packet that the last run began with */
    int64_t first_shown;     /* by a decoder that starts there */
    uint64_t
        decoded_headers; /* a checksum for the keyframe that the reader's frame is of; 0 if it stands for no other */
} CopyPlan;

/* The packets of one clip, in decoding order. */
typedef struct {
    size_t first, end;
    int64_t lowest_pts;         /* packets that are shown earlier need the group before, and are left out */
    int64_t start_pts, end_pts; /* what the clip's clock covers */
} PacketRun;

/* Close it also on failure. */
bool ss_copy_plan_open(CopyPlan *plan, Split *split, shotseg_error *error);
void ss_copy_plan_close(CopyPlan *plan);

/* Also sets what the clip holds. Clips come in order. */
bool ss_plan_run(CopyPlan *plan, Clip *clip, PacketRun *run, shotseg_error *error);

/* Goes to before a time and the sound that goes with it, or to the very start. */
bool ss_wind_back(CopyPlan *plan, int64_t pts, shotseg_error *error);

/* How far sound may be stored from its picture. */
int64_t ss_interleave_ticks(const CopyPlan *plan);

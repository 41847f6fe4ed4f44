/* Noticing losses that FFmpeg passes over in silence: a file that ends early, and stretches that a demuxer skips.
 *
 * The watch sees every packet of every stream, and keeps where it lies in the file and in time. One sign alone is
 * seldom proof, since healthy files have pauses, padding and headers that miscount. So a loss is reported where two
 * agree. */
#pragma once

#include "decode/source/input.h"

enum { WATCHED_STREAMS = 64 };

/* Where in the file a stream's first and last packets lie. */
typedef struct {
    int64_t first, last, packets;
} PacketSpread;

/* Starts zeroed. Times are in seconds. */
typedef struct {
    double latest_end, longest_gap; /* over all streams */
    double video_end, longest_video_gap;
    int64_t bytes_end, video_bytes; /* where the last packet ended, and the size of the last of the video */
    int64_t chunks_lost;            /* of an AVI */
    bool skipped_bytes;             /* since the last packet of the video */
    bool last_is_cut;               /* the last packet was shorter than the container said */
    bool stranded_frame;            /* a frame came too late to be decoded */
    int near_break;                 /* above 0 for a few packets after a break in a transport stream's packet counter */
    int64_t video_dts, video_step;  /* of the last packet of the video, in ticks, and since the one before */
    PacketSpread extents[WATCHED_STREAMS];
} LossWatch;

/* Takes every packet in turn. Marks the video's first packet after a loss as corrupt, and corrects times that it
 * shifted. False for a packet that is to be dropped. */
bool ss_watch_packet(LossWatch *watch, const Input *input, AVPacket *packet);
/* After the last packet: what is missing of the video, or NULL. MPEG-TS and MPEG-PS promise no length, so they never
 * end early. */
const char *ss_silent_loss(const LossWatch *watch, const Input *input);

/* Noticing losses that FFmpeg passes over in silence: a file that ends early, and stretches that a demuxer skips. */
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
    int64_t chunks_lost;
    bool skipped_bytes; /* since the last packet of the video */
    bool last_is_cut, stranded_frame;
    PacketSpread extents[WATCHED_STREAMS];
} PacketWatch;

/* Takes every packet in turn. Marks the video's first packet after a loss as corrupt, and mends times that it shifted.
 * False for a packet that is to be dropped. */
bool ss_watch_packet(PacketWatch *watch, const Input *input, AVPacket *packet);
/* After the last packet: what is missing of the video, or NULL. MPEG-TS and MPEG-PS promise no length, so they never
 * end early. */
const char *ss_silent_loss(const PacketWatch *watch, const Input *input);

/* Noticing that a file ends early, which FFmpeg reports as a plain end of file. */
#pragma once

#include "decode/input.h"

/* Starts zeroed. */
typedef struct {
    double latest_end, longest_gap; /* in seconds, over all streams */
    int64_t last_video_dts;
} PacketWatch;

void ss_watch_packet(PacketWatch *watch, const Input *input, const AVPacket *packet);

/* After the last packet. MPEG-TS and MPEG-PS promise no length, so they never end early. */
bool ss_ends_early(const PacketWatch *watch, const Input *input);

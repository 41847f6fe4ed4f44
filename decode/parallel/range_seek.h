/* Going to a keyframe shortly before a range without decoding what lies before it.
 *
 * A range keeps the frame numbers and times of a whole run, so the frames on the way must still be counted. Their
 * packets are read, and put on the timeline in their place. That is right only for countable packets (packet_audit.h),
 * so skipping stops at the last keyframe before any other, and decoding starts from there. */
#pragma once

#include "decode/source/packets.h"
#include "decode/timeline.h"

/* Skips no further than the later of a frame and a time. Takes a list that has read nothing, and a new timeline, to
 * which it adds the frames skipped. False if it lost its way: the file must then be opened again. */
bool ss_skip_packets(PacketList *packets, Timeline *timeline, int64_t frame, double time);

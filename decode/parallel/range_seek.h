/* Going to a keyframe shortly before a range without decoding, while still numbering and timing frames as a decode from
 * the start would. That needs one frame to a packet, each with its time; where a file leaves doubt, less is skipped. */
#pragma once

#include "decode/source/packets.h"
#include "decode/timeline.h"

/* Skips no further than the later of a frame and a time. Takes a list that has read nothing, and a new timeline, to
 * which it adds the frames skipped. False if it lost its way: the file must then be opened again. */
bool ss_skip_packets(PacketList *packets, Timeline *timeline, int64_t frame, double time);

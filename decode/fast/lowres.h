/* Decoding at a lower resolution, since detection reduces every picture anyway.
 *
 * JPEG 2000 stores each halving of a picture, so leaving out the finest ones loses nothing that detection would see. It
 * is always decoded that way, whatever else is asked for, so that its results do not depend on the route. The older
 * DCT codecs only approximate a smaller picture, and MPEG's drifts until the next keyframe, so they need --fast. */
#pragma once

#include "compute/picture.h"
#include "decode/source/packets.h"

/* How often the sides of the video's pictures may be halved in decoding. `packets` holds at least its first packet. */
int ss_choose_lowres(const PacketList *packets, const shotseg_options *options, PictureSize reduced);

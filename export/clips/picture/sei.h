/* The SEI messages of H.264 and HEVC, where FFmpeg leaves them to its callers: its OpenH264 encoder and, before
 * version 6.1, its x265 encoder write no closed captions, and its H.264 decoder passes over HDR10's levels. */
#pragma once

#include "decode/source/input.h"

/* Puts closed captions, as a frame's side data holds them, before the picture in an encoder's packet. Returns FFmpeg's
 * status. */
int ss_insert_captions(AVPacket *packet, enum AVCodecID codec, const uint8_t *captions, size_t size);

/* Gives `frame` the HDR10 levels of the first keyframe of a newly opened H.264 video. False if memory ran out. */
bool ss_read_hdr10_levels(Input *input, AVFrame *frame);

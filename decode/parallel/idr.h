#pragma once

#include <libavcodec/avcodec.h>
#include <stdbool.h>

/* Whether a packet holds an H.264 IDR picture, which makes a decoder forget all earlier ones by itself. */
bool ss_is_idr(const AVCodecContext *codec, const AVPacket *packet);

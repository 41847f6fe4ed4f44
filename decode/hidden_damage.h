/* Damage in H.264 and HEVC that FFmpeg's decoders repair or pass over without telling their caller.
 *
 * The signs show in the picture buffers that a decoder asks for:
 *
 * - For each reference picture that is missing, it asks for one more buffer and makes a picture up. So a packet that
 *   takes several buffers follows a loss. This holds on NVDEC too, since libavcodec keeps the references for it.
 * - The HEVC decoder passes over a picture whose header is broken. Such a packet takes no buffer, on NVDEC too.
 * - The software HEVC decoder gives up on a broken slice and leaves the rest of it unpainted. So each new buffer gets
 *   marks along its right edge, and a frame that still has one is damaged. */
#pragma once

#include <libavcodec/avcodec.h>
#include <stdbool.h>

/* Whether decoders of this codec hide damage in these ways. */
bool ss_hides_damage(enum AVCodecID codec);

/* Whether a packet must make a decoder that has had a keyframe take a buffer. */
bool ss_must_take_buffer(const AVCodecParameters *codec, const AVPacket *packet);

/* For a new buffer, from the decoder's get_buffer2. It uses the frame's `opaque`. */
void ss_mark_buffer(const AVCodecContext *codec, AVFrame *frame);

/* For a frame as the decoder gave it. */
bool ss_is_partly_unpainted(const AVCodecContext *codec, const AVFrame *frame);

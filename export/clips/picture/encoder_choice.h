/* Which encoder and pixel format a clip gets.
 *
 * Unless the user names an encoder, it is chosen at run time: of those that the linked FFmpeg has and the container
 * holds, the one that keeps most of the shot's traits. H.264 wins a tie, since every player shows it. */
#pragma once

#include "export/clips/picture/picture_traits.h"
#include "export/clips/split.h"

#include <libavcodec/avcodec.h>

typedef struct {
    const AVCodec *codec; /* NULL if this FFmpeg has none that will do */
    enum AVPixelFormat format;
    PictureTraits kept;
} EncoderChoice;

/* For pictures of the size and format of `model` that together have `traits`. The settings must have
 * passed ss_find_video_encoder(). */
EncoderChoice ss_choose_encoder(const SplitSettings *settings, const AVFrame *model, PictureTraits traits);

/* The encoder of pictures that have no special traits. NULL, with the error set, if this FFmpeg lacks it. */
const AVCodec *ss_find_video_encoder(const SplitSettings *settings, shotseg_error *error);

/* Whether the encoder writes closed captions by itself, once its option "a53cc" is set. */
bool ss_encoder_writes_captions(const AVCodec *codec);

/* Whether captions can be added to its packets afterwards; see sei.h. */
static inline bool ss_codec_has_sei(const AVCodec *codec) {
    return codec->id == AV_CODEC_ID_H264 || codec->id == AV_CODEC_ID_HEVC;
}

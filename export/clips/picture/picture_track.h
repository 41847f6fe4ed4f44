/* Encoding a clip's pictures. Functions that return int give FFmpeg's status, negative on failure. */
#pragma once

#include "decode/picture/scaler.h"
#include "export/clips/file/encoder.h"

typedef struct {
    Encoder encoder;
    const AVFrame *model;
    const shotseg_video *video;
    Scaler scaler;
} PictureTrack;

/* Adds a stream with the size, shape and colours of `model`, which must outlive it. */
int ss_picture_track_open(PictureTrack *track, AVFormatContext *muxer, Split *split, const AVStream *source,
                          const AVFrame *model);

/* `pts` counts from the clip's start. A NULL picture ends the clip at that time. */
int ss_picture_track_add(PictureTrack *track, AVFormatContext *muxer, const AVFrame *picture, int64_t pts);

/* Safe on a zeroed one. */
void ss_picture_track_close(PictureTrack *track);

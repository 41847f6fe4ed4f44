/* Encoding a clip's pictures. Functions that return int give FFmpeg's status, negative on failure. */
#pragma once

#include "export/clips/file/encoder.h"
#include "export/clips/picture/encoder_choice.h"
#include "export/clips/picture/fitting.h"

typedef struct {
    Encoder encoder;
    PictureFitter fitter;
    /* Many encoders take only a steady clock, so pictures go in by number, and their packets get these times: that of
     * each picture and, last, that of the end. */
    GArray *times;
    GHashTable *captions; /* GBytes by the picture's number, for encoders that do not write them; or NULL */
} PictureTrack;

/* Adds a stream with the size, shape and colours of `model`, which must outlive the track. Close it also on failure. */
int ss_picture_track_open(PictureTrack *track, Muxer *muxer, EncoderChoice choice, const AVStream *source,
                          const AVFrame *model);

/* `time` counts from the clip's start, in the encoder's `tick`. A NULL picture ends the clip at that time. */
int ss_picture_track_add(PictureTrack *track, Muxer *muxer, const AVFrame *picture, int64_t time);

/* Safe on a zeroed one. */
void ss_picture_track_close(PictureTrack *track);

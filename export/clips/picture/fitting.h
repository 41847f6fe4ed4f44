/* Bringing a picture to its clip's size, pixel format and colours, which a video may change at any frame. */
#pragma once

#include "decode/picture/scaler.h"
#include "shotseg.h"

#include <libavcodec/avcodec.h>

typedef struct {
    const AVCodecContext *codec; /* says what the clip's pictures are like */
    const AVFrame *model;        /* the source's picture that the clip was made for */
    const shotseg_video *video;
    Scaler scaler;
} PictureFitter;

/* Fills `fitted`, with the properties and side data of `picture`. Returns FFmpeg's status. */
int ss_fit_picture(PictureFitter *fitter, const AVFrame *picture, AVFrame *fitted);

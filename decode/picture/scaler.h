/* Converting a frame's size, pixel format, matrix and range, any of which may change from one frame to the next. */
#pragma once

#include <libavutil/frame.h>
#include <stdbool.h>

typedef struct {
    int width, height, format, matrix, full_range;
} PictureKind;

/* Starts zeroed, and serves one thread. */
typedef struct {
    struct SwsContext *context;
    PictureKind from, to;
    int flags;
} Scaler;

/* The frame's matrix as FFmpeg numbers it. Players take untagged HD for BT.709, and the rest and JPEG for BT.601. */
enum AVColorSpace ss_frame_matrix(const AVFrame *frame);
bool ss_frame_full_range(const AVFrame *frame);

/* A view of the top (0) or bottom (1) field, valid as long as the frame. It must not be unreferenced. */
AVFrame ss_frame_field(const AVFrame *frame, int field);

/* Fills `to`, whose size, format, colours and planes are set. `flags` are swscale's. Negative on failure. */
int ss_scale(Scaler *scaler, const AVFrame *from, const AVFrame *to, int flags);
void ss_scaler_free(Scaler *scaler);

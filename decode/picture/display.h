/* Eight-bit pictures, made from decoded frames as a player shows them. */
#pragma once

#include "decode/picture/scaler.h"
#include "shotseg.h"

/* Rows follow each other without gaps. */
typedef struct {
    uint8_t *pixels;
    int width, height;
    int channels; /* 1 for gray, 3 for RGB */
} Bitmap;

/* All black. */
bool ss_bitmap_new(Bitmap *bitmap, int width, int height, int channels, shotseg_error *error);
bool ss_bitmap_resize(const Bitmap *from, int width, int height, Bitmap *to, shotseg_error *error);
/* Safe on a zeroed one. */
void ss_bitmap_free(Bitmap *bitmap);

static inline enum AVPixelFormat ss_bitmap_format(const Bitmap *bitmap) {
    return bitmap->channels == 1 ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_RGB24;
}

/* A view of its pixels. */
static inline AVFrame ss_bitmap_frame(const Bitmap *bitmap) {
    return (AVFrame){.data = {bitmap->pixels},
                     .linesize = {bitmap->width * bitmap->channels},
                     .width = bitmap->width,
                     .height = bitmap->height,
                     .format = ss_bitmap_format(bitmap),
                     .color_range = AVCOL_RANGE_JPEG};
}

/* Tables kept from one frame to the next. Starts zeroed, and serves one thread. */
typedef struct {
    Scaler scaler;
    struct ToneMap *tones;
} Display;

/* A new RGB picture with orientation, pixel aspect, interlacing, colour matrix, range and HDR dealt with. It is shrunk
 * to fit `max_width` and `max_height`, of which 0 is no limit. */
bool ss_display_frame(Display *display, const AVFrame *frame, const shotseg_video *video, int max_width, int max_height,
                      Bitmap *picture, shotseg_error *error);
void ss_display_free(Display *display);

bool ss_frame_interlaced(const AVFrame *frame);
bool ss_frame_top_field_first(const AVFrame *frame);
double ss_frame_pixel_aspect(const AVFrame *frame, const shotseg_video *video);

/* The video's description with the rotation and mirroring that hold for this frame. */
shotseg_video ss_frame_orientation(const AVFrame *frame, const shotseg_video *video);

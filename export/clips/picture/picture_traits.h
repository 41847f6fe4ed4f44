/* The properties of a picture that only some encoders can keep. */
#pragma once

#include <libavutil/frame.h>
#include <stdbool.h>

typedef struct {
    bool transparent; /* some pixel is not opaque; an alpha plane alone does not count */
    bool interlaced;
    bool captioned; /* closed captions travel with the picture */
    int depth;      /* bits for each sample */
} PictureTraits;

/* Adds a frame's traits to those seen so far, all but `interlaced`, which its caller decides by majority. */
void ss_add_picture_traits(PictureTraits *traits, const AVFrame *frame);

int ss_format_depth(enum AVPixelFormat format);
bool ss_format_has_alpha(enum AVPixelFormat format);
bool ss_format_is_rgb(enum AVPixelFormat format);

/* Colour samples for every 16 pixels: 16 for RGB and 4:4:4, 8 for 4:2:2, 4 for 4:2:0, and 0 for gray. */
int ss_format_colour_samples(enum AVPixelFormat format);

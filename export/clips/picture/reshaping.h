/* Pictures as a player shows them: upright, progressive, with square pixels, and for an ordinary screen.
 *
 * Clips of a ClipShape get such pictures, cropped and scaled, since a trainer reads pixels and ignores what a file says
 * about them. So do a proxy, and linear light, which no player would show rightly. */
#pragma once

#include "decode/picture/display.h"
#include "export/clips/clips.h"

/* Starts zeroed. */
typedef struct {
    Display display;
    Bitmap shown;
    AVFrame view; /* of `shown` */
    Scaler scaler;
    AVFrame *shaped;
    bool dropped_transparency;
} Reshaper;

/* What a frame is to become. */
typedef struct {
    const ClipShape *shape;
    const shotseg_video *video;
    const shotseg_box *content; /* of the frame's shot; may be NULL */
    enum AVPixelFormat format;
    bool even_sides;
} ShapeRequest;

/* The frame, cropped and scaled. It is valid until the next call. NULL on failure. */
const AVFrame *ss_shape_picture(Reshaper *reshaper, const ShapeRequest *request, const AVFrame *frame,
                                shotseg_error *error);

/* The picture to encode for a decoded frame of a clip, valid as long: most often the frame itself. Sets the split's
 * `as_shown`. NULL on failure. */
const AVFrame *ss_reshape(Reshaper *reshaper, Split *split, const Clip *clip, const AVFrame *frame,
                          shotseg_error *error);

void ss_reshaper_free(Reshaper *reshaper);

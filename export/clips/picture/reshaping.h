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

/* The picture to encode for a decoded frame, valid until the next call: most often the frame itself. Sets the split's
 * `as_shown`. NULL on failure. */
const AVFrame *ss_reshape(Reshaper *reshaper, Split *split, const AVFrame *frame, shotseg_error *error);

void ss_reshaper_free(Reshaper *reshaper);

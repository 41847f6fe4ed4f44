/* Finding the samples of a decoded frame, whatever its pixel format. */
#pragma once

#include "compute/picture.h"
#include "shotseg.h"

#include <libavutil/frame.h>

/* Starts zeroed. For one thread. */
typedef struct {
    struct SwsContext *scaler;
    AVFrame *converted;
} Converter;

/* `crop` is in the picture as shown, turned and mirrored as `video` says, which may be NULL; all 0 for the whole. The
 * image points into the frame, on the device if that is where the frame is, or into the converter. */
bool ss_frame_image(Converter *converter, const AVFrame *frame, shotseg_rectangle crop, const shotseg_video *video,
                    Image *image, shotseg_error *error);

void ss_converter_free(Converter *converter);

/* The part of a stored picture that a crop of the shown one means. It is empty if the crop lies outside. */
shotseg_rectangle ss_stored_part(shotseg_rectangle crop, const shotseg_video *video, int width, int height);

/* Runs the detector's stages on one frame and keeps every intermediate result, for `shotseg inspect` and the viewer. */
#pragma once

#include "compute/backend.h"

struct AVFrame;

typedef struct {
    PictureSize size;
    uint8_t *picture;
    Stages stages;
    Features features;
} Inspection;

/* `edges` may be NULL for Canny; another filter leaves `smooth` and `magnitude` 0. Returns NULL on failure. */
Inspection *ss_inspect(const struct AVFrame *frame, shotseg_profile profile, const EdgeFilter *edges,
                       shotseg_error *error);
void ss_inspection_free(Inspection *inspection);

/* Training videos with known transitions. The same generator state gives the same video. */
#pragma once

#include "base/random.h"
#include "tools/training/footage.h"

enum { EDIT_FRAMES = 512 };

/* The caller provides the first two members. */
typedef struct {
    uint8_t *pictures; /* with room for EDIT_FRAMES */
    GArray *labels;
    int frames;
    double times[EDIT_FRAMES];
} DrawnEdit;

/* Draws takes joined anew, a talk's slides, or part of an edited video. False if FFmpeg failed. */
bool ss_draw_edit(Random *random, const Material *material, PictureSize size, DrawnEdit *edit);

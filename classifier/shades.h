/* A shade is how light and how flat a picture is. That is enough to tell a blank from a picture, and to follow the ramp
 * of a fade. */
#pragma once

#include "classifier/rows.h"

enum { GRAY_LEVEL = 100 }; /* shades are in hundredths of a gray level */
enum { DIM_CONTRAST = 3 }; /* in gray levels; a dim picture deviates less */

typedef struct {
    uint16_t level, contrast; /* the mean and the deviation of luminance */
    uint8_t blank;            /* a shotseg_blank */
    bool dim;                 /* blank, or so nearly blank that it may be the bottom of a fade */
} Shade;

Shade ss_shade(Luminance luminance);

/* Whether a picture is nearly black or white, with a deviation under `contrast` gray levels. */
bool ss_washed_out(Shade shade, int contrast);

/* Whether two shades are within a gray level of each other. */
bool ss_same_shade(Shade a, Shade b);

/* Whether a picture differs from a blank by so much that going from one to the other is surely a cut. */
bool ss_stands_out(Shade picture, Shade blank);

/* How many pictures beside a blank are a ramp: each lies further from `blank` than the one before. They are counted
 * from `first`, which is next to the blank, towards `last`, which may lie on either side of it. */
int64_t ss_ramp_length(const Shade *shades, Shade blank, int64_t first, int64_t last);

/* What the grouping into scenes knows of one shot's pictures: how much of each colour they have. */
#pragma once

#include "decode/picture/display.h"

/* Five tones, and thirteen steps on each of two axes of colour. The steps are finest near gray, since the scenes of a
 * dark or muted film differ only there. */
enum { PALETTE_TONES = 5, PALETTE_STEPS = 13, PALETTE_COLOURS = PALETTE_TONES * PALETTE_STEPS * PALETTE_STEPS };

/* Starts zeroed. */
typedef struct {
    int64_t counts[PALETTE_COLOURS];
} ColourCounts;

/* Counts a sample of an RGB picture's pixels. */
void ss_count_colours(ColourCounts *counts, const Bitmap *picture);

/* The square root of each colour's share, in units of 1/PALETTE_UNIT. */
enum { PALETTE_UNIT = 1 << 14 };
typedef struct {
    int16_t roots[PALETTE_COLOURS];
} Palette;

Palette ss_palette_of(const ColourCounts *counts);

/* The Hellinger distance: 0 for the same shares of every colour, and 1 if they have no colour in common. */
double ss_palette_distance(const Palette *a, const Palette *b);

#include "vision/scenes/palette.h"

#include "base/list.h"

#include <math.h>

enum { SAMPLED_SIDE = 64, MIDDLE_STEP = PALETTE_STEPS / 2 };

/* `excess` is red or blue less the brightness. Dividing by the brightness's root keeps a dim light's tint visible. */
static int colour_step(float excess, float gray) {
    const float tint = excess * 16 / sqrtf(gray + 16);
    const int steps = SS_MIN((int)(0.6f * sqrtf(fabsf(tint)) + 0.5f), MIDDLE_STEP);
    return MIDDLE_STEP + (tint < 0 ? -steps : steps);
}

static int colour_of(const uint8_t *rgb) {
    const float red = rgb[0], green = rgb[1], blue = rgb[2], gray = 0.299f * red + 0.587f * green + 0.114f * blue;
    const int tone = (int)(sqrtf(gray) * 16 / 52);
    return (tone * PALETTE_STEPS + colour_step(red - gray, gray)) * PALETTE_STEPS + colour_step(blue - gray, gray);
}

void ss_count_colours(ColourCounts *counts, const Bitmap *picture) {
    const int step = SS_MAX(SS_MAX(picture->width, picture->height) / SAMPLED_SIDE, 1);
    for (int y = 0; y < picture->height; y += step)
        for (int x = 0; x < picture->width; x += step)
            counts->counts[colour_of(picture->pixels + 3 * ((size_t)y * picture->width + x))]++;
}

Palette ss_palette_of(const ColourCounts *counts) {
    int64_t total = 0;
    for (int i = 0; i < PALETTE_COLOURS; i++)
        total += counts->counts[i];
    Palette palette = {0};
    for (int i = 0; total && i < PALETTE_COLOURS; i++)
        palette.roots[i] = (int16_t)lround(PALETTE_UNIT * sqrt((double)counts->counts[i] / (double)total));
    return palette;
}

double ss_palette_distance(const Palette *a, const Palette *b) {
    int32_t squares = 0; /* at most 2 * PALETTE_UNIT * PALETTE_UNIT, as each has that length */
    for (int i = 0; i < PALETTE_COLOURS; i++)
        squares += (a->roots[i] - b->roots[i]) * (a->roots[i] - b->roots[i]);
    return sqrt(squares / 2.0) / PALETTE_UNIT;
}

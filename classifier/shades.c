#include "classifier/shades.h"

#include <stdlib.h>

/* In gray levels. Tape noise leaves a black picture a deviation of about one. */
enum { DARKEST_PICTURE = 36, BRIGHTEST_PICTURE = 205, LOWEST_RAMP = 5, LOWEST_JUMP = 16 };
static const double BLANK_CONTRAST = 1.5;

/* A ramp is followed this many pictures at a time, since pictures may repeat. */
enum { RAMP_STRIDE = 3 };

bool ss_washed_out(Shade shade, int contrast) {
    return shade.contrast < contrast * GRAY_LEVEL &&
           (shade.level < DARKEST_PICTURE * GRAY_LEVEL || shade.level > BRIGHTEST_PICTURE * GRAY_LEVEL);
}

Shade ss_shade(Luminance luminance) {
    Shade shade = {(uint16_t)(GRAY_LEVEL * luminance.mean), (uint16_t)(GRAY_LEVEL * luminance.deviation)};
    shade.dim = ss_washed_out(shade, DIM_CONTRAST);
    if (shade.dim && luminance.deviation < BLANK_CONTRAST)
        shade.blank = luminance.mean < DARKEST_PICTURE ? SHOTSEG_BLACK : SHOTSEG_WHITE;
    return shade;
}

static int distance(Shade a, Shade b) {
    return abs(a.level - b.level) + abs(a.contrast - b.contrast);
}

bool ss_same_shade(Shade a, Shade b) {
    return distance(a, b) < GRAY_LEVEL;
}

bool ss_stands_out(Shade picture, Shade blank) {
    return distance(picture, blank) >= LOWEST_JUMP * GRAY_LEVEL;
}

int64_t ss_ramp_length(const Shade *shades, Shade blank, int64_t first, int64_t last) {
    const int direction = last < first ? -1 : 1;
    const int64_t room = llabs(last - first);
    int64_t length = 0;
    for (; length < room; length++) {
        const int height = distance(shades[first + length * direction], blank);
        const int ahead = distance(shades[first + SS_MIN(length + RAMP_STRIDE, room) * direction], blank);
        /* The ramp ends where it climbs at less than a quarter of its pace so far. */
        if (4 * (length + 1) * (ahead - height) <= RAMP_STRIDE * height)
            break;
    }
    return distance(shades[first + length * direction], blank) >= LOWEST_RAMP * GRAY_LEVEL ? length : 0;
}

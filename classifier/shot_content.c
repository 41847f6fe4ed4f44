#include "classifier/shot_content.h"

#include <stdlib.h>

enum { LEFT, TOP, RIGHT, BOTTOM, SIDES };
enum { SAMPLES = 15 }; /* steps, evenly spread over a shot */

static int by_value(const void *a, const void *b) {
    return *(const uint16_t *)a - *(const uint16_t *)b;
}

/* The median passes over the frames of transitions, and those too dark to show their edges. */
static Margins median_margins(const Track *track, int64_t start, int64_t end) {
    uint16_t samples[SIDES][SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        const int64_t step = ss_step_at(track, start + (2 * i + 1) * (end - start) / (2 * SAMPLES));
        for (int side = 0; side < SIDES; side++)
            samples[side][i] = track->margins.items[step].sides[side];
    }
    Margins median;
    for (int side = 0; side < SIDES; side++) {
        qsort(samples[side], SAMPLES, sizeof(uint16_t), by_value);
        median.sides[side] = samples[side][SAMPLES / 2];
    }
    return median;
}

/* A player mirrors first, and then turns clockwise. */
static Margins as_shown(Margins stored, const shotseg_video *video) {
    if (video->mirrored)
        stored = (Margins){{stored.sides[RIGHT], stored.sides[TOP], stored.sides[LEFT], stored.sides[BOTTOM]}};
    Margins shown;
    for (int side = 0; side < SIDES; side++)
        shown.sides[(side + video->rotation / 90) % SIDES] = stored.sides[side];
    return shown;
}

typedef struct {
    double start, length;
} AxisPart;

/* Along one axis. The crop is in pixels, of which the picture has `size`. */
static AxisPart part_of_axis(int first_margin, int last_margin, int crop_start, int crop_length, int size) {
    double from = 0, to = 1;
    if (crop_length > 0 && size > 0) {
        from = SS_CLAMP((double)crop_start / size, 0, 1);
        to = SS_CLAMP(((double)crop_start + crop_length) / size, from, 1);
    }
    const double start = round(from * MARGIN_UNITS + (to - from) * first_margin);
    const double end = round(to * MARGIN_UNITS - (to - from) * last_margin);
    return (AxisPart){start / MARGIN_UNITS, (end - start) / MARGIN_UNITS};
}

shotseg_box ss_shot_content(const Track *track, int64_t start, int64_t end, const shotseg_video *video,
                            shotseg_rectangle crop) {
    const Margins margins = as_shown(median_margins(track, start, end), video);
    const bool sideways = video->rotation % 180;
    const int width = sideways ? video->height : video->width, height = sideways ? video->width : video->height;
    const AxisPart across = part_of_axis(margins.sides[LEFT], margins.sides[RIGHT], crop.x, crop.width, width);
    const AxisPart down = part_of_axis(margins.sides[TOP], margins.sides[BOTTOM], crop.y, crop.height, height);
    return (shotseg_box){across.start, down.start, across.length, down.length};
}

#include "vision/find/sketch.h"

#include "base/list.h"

#include <math.h>
#include <stdlib.h>

enum { REACH_X = 3, REACH_Y = 1, COLOUR_WEIGHT = 2, THIRD = SKETCH_WIDTH / 3 };

Sketch ss_sketch_of(const uint8_t *rgb) {
    enum { WIDTH = SKETCH_WIDTH * SKETCH_SHRINK, PIXELS = SKETCH_SHRINK * SKETCH_SHRINK };
    int sums[SKETCH_CELLS][3] = {0};
    for (int i = 0; i < SKETCH_CELLS * PIXELS; i++)
        for (int colour = 0; colour < 3; colour++)
            sums[i / WIDTH / SKETCH_SHRINK * SKETCH_WIDTH + i % WIDTH / SKETCH_SHRINK][colour] += rgb[3 * i + colour];
    Sketch sketch;
    for (int i = 0; i < SKETCH_CELLS; i++) {
        const double gray = (0.299 * sums[i][0] + 0.587 * sums[i][1] + 0.114 * sums[i][2]) / PIXELS;
        sketch.tones[i] = (uint8_t)(16 * sqrt(gray));
        sketch.colours[0][i] = (int16_t)lround(((double)sums[i][0] / PIXELS - gray) * 16 / sqrt(gray + 16));
        sketch.colours[1][i] = (int16_t)lround(((double)sums[i][2] / PIXELS - gray) * 16 / sqrt(gray + 16));
    }
    return sketch;
}

bool ss_sketch_monochrome(const Sketch *sketch) {
    double unexplained = 0;
    for (int colour = 0; colour < 2; colour++) {
        double tones = 1, products = 0, squares = 0;
        for (int i = 0; i < SKETCH_CELLS; i++) {
            tones += sketch->tones[i] * sketch->tones[i];
            products += sketch->tones[i] * sketch->colours[colour][i];
            squares += sketch->colours[colour][i] * sketch->colours[colour][i];
        }
        unexplained += squares - products * products / tones;
    }
    return unexplained < 4 * SKETCH_CELLS;
}

/* Subtracts the mean and scales to length 1. A nearly flat picture comes out shorter, so that its noise matches
 * nothing. */
static void normalise(float *values) {
    float mean = 0, squares = 0.25f * SKETCH_CELLS;
    for (int i = 0; i < SKETCH_CELLS; i++)
        mean += values[i] / SKETCH_CELLS;
    for (int i = 0; i < SKETCH_CELLS; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    for (int i = 0; i < SKETCH_CELLS; i++)
        values[i] = (values[i] - mean) / sqrtf(squares);
}

/* The square root of each detail is used, so that a caption or a logo does not outweigh the rest. */
SketchPattern ss_pattern_of(const Sketch *sketch) {
    SketchPattern pattern;
    for (int i = 0; i < SKETCH_CELLS; i++) {
        int around = 0;
        for (int near = 0; near < 25; near++)
            around += sketch->tones[SS_CLAMP(i / SKETCH_WIDTH + near / 5 - 2, 0, SKETCH_HEIGHT - 1) * SKETCH_WIDTH +
                                    SS_CLAMP(i % SKETCH_WIDTH + near % 5 - 2, 0, SKETCH_WIDTH - 1)];
        const float detail = (float)sketch->tones[i] - (float)around / 25;
        pattern.values[i] = sketch->tones[i];
        pattern.values[SKETCH_CELLS + i] = 4 * detail / sqrtf(fabsf(detail) + 2);
    }
    normalise(pattern.values);
    normalise(pattern.values + SKETCH_CELLS);
    return pattern;
}

double ss_pattern_likeness(const SketchPattern *a, const SketchPattern *b) {
    enum { LANES = 8 };
    float sums[LANES] = {0};
    for (int i = 0; i < 2 * SKETCH_CELLS; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] += a->values[i + lane] * b->values[i + lane];
    double sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += sums[lane];
    return sum / 2;
}

static int by_value(const void *a, const void *b) {
    return *(const int16_t *)a - *(const int16_t *)b;
}

SketchFraming ss_framing_of(const Sketch *sketch) {
    SketchFraming framing = {0};
    for (int channel = 0; channel < 3; channel++) {
        double mean = 0;
        for (int i = 0; i < SKETCH_CELLS; i++) {
            const int x = i % SKETCH_WIDTH, y = i / SKETCH_WIDTH;
            const int16_t value =
                (int16_t)(channel ? COLOUR_WEIGHT * sketch->colours[channel - 1][i] : sketch->tones[i]);
            framing.cells[y][x][channel] = value;
            framing.sorted[channel][x / THIRD][y * THIRD + x % THIRD] = value;
            mean += (double)value / SKETCH_CELLS;
        }
        for (int y = 0; y < SKETCH_HEIGHT; y++)
            for (int x = 0; x < SKETCH_WIDTH; x++)
                framing.spread += fabs(framing.cells[y][x][channel] - mean) / (3 * SKETCH_CELLS);
        for (int third = 0; third < 3; third++)
            qsort(framing.sorted[channel][third], SKETCH_CELLS / 3, sizeof(int16_t), by_value);
    }
    return framing;
}

static int summed_difference(const int16_t *a, const int16_t *b, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += abs(a[i] - b[i]);
    return sum;
}

static double shifted_difference(const SketchFraming *a, const SketchFraming *b, int dx, int dy) {
    const int rows = SKETCH_HEIGHT - abs(dy), values = 3 * (SKETCH_WIDTH - abs(dx));
    int sum = 0;
    for (int y = 0; y < rows; y++)
        sum += summed_difference((const int16_t *)a->cells[y + SS_MAX(dy, 0)] + 3 * SS_MAX(dx, 0),
                                 (const int16_t *)b->cells[y + SS_MAX(-dy, 0)] + 3 * SS_MAX(-dx, 0), values);
    return (1 + 0.03 * (abs(dx) + abs(dy))) * sum / (rows * values);
}

/* Comparing sorted values tolerates an actor who moves. Trying shifts tolerates a camera that is slightly reframed. */
double ss_framing_distance(const SketchFraming *a, const SketchFraming *b, double limit) {
    const double contrast = a->spread + b->spread + 2;
    const double palette = summed_difference((const int16_t *)a->sorted, (const int16_t *)b->sorted, 3 * SKETCH_CELLS) /
                           (3.0 * SKETCH_CELLS);
    if (2 * palette >= limit * contrast)
        return INFINITY;
    double least = INFINITY;
    for (int dy = -REACH_Y; dy <= REACH_Y; dy++)
        for (int dx = -REACH_X; dx <= REACH_X; dx++)
            least = fmin(least, shifted_difference(a, b, dx, dy));
    return (palette + least) / contrast;
}

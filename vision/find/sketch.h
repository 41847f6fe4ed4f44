/* A Sketch is a picture shrunk to 24x16 cells. It records where things are, which covariances hardly do. Sketches are
 * compared in two forms: as a SketchPattern to find the same frame again, and as a SketchFraming to find the same
 * camera set-up. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SKETCH_WIDTH = 24, SKETCH_HEIGHT = 16, SKETCH_SHRINK = 4, SKETCH_CELLS = SKETCH_WIDTH * SKETCH_HEIGHT };

/* A tone is the square root of the brightness, so that a dark scene keeps as much detail as a bright one. */
typedef struct {
    uint8_t tones[SKETCH_CELLS];
    int16_t colours[2][SKETCH_CELLS]; /* red and blue minus the brightness; not saved in results */
} Sketch;

/* `rgb` is SKETCH_SHRINK times the size. */
Sketch ss_sketch_of(const uint8_t *rgb);

/* Whether it is gray, or all of one tint as a sepia print is. */
bool ss_sketch_monochrome(const Sketch *sketch);

/* Two vectors: the tones, and their differences from the local mean. Each has length 1 unless the picture is nearly
 * flat. */
typedef struct {
    float values[2 * SKETCH_CELLS];
} SketchPattern;

SketchPattern ss_pattern_of(const Sketch *sketch);

/* A correlation: 1 for one picture, whatever its colour, brightness and contrast; about 0 for unrelated ones. */
double ss_pattern_likeness(const SketchPattern *a, const SketchPattern *b);

/* A sketch made ready for telling camera set-ups apart. */
typedef struct {
    int16_t cells[SKETCH_HEIGHT][SKETCH_WIDTH][3];
    int16_t sorted[3][3][SKETCH_CELLS / 3]; /* each channel's values in the left, middle and right third */
    double spread;
} SketchFraming;

SketchFraming ss_framing_of(const Sketch *sketch);

/* Below about 0.5 for two pictures of one set-up. A distance beyond `limit` may be given as infinite. */
double ss_framing_distance(const SketchFraming *a, const SketchFraming *b, double limit);

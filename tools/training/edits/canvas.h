/* Pictures being drawn. Places run from -1 to 1 across the picture, whatever its size. */
#pragma once

#include "base/list.h"
#include "base/random.h"
#include "compute/picture.h"

/* Y from 0 (black) to 1 (white), then U and V around 0 on the same scale. */
typedef float Pixel __attribute__((vector_size(16)));

typedef struct {
    int width, height;
    Pixel *pixels;
} Canvas;

/* A picture is wider than high, so a turn moves places further vertically. */
#define ASPECT (16.f / 9)

typedef struct {
    float x, y;
} CanvasPoint;

/* The picture's place p shows the source's place centre + p turned by `roll` and divided by `zoom`. */
typedef struct {
    CanvasPoint centre;
    float zoom, roll;
    bool mirrored;
} CameraView;

#define FOR_EACH_PIXEL(canvas, pixel, at)                                                                              \
    for (int row_ = 0; row_ < (canvas)->height; row_++)                                                                \
        for (CanvasPoint at = {1.f / (float)(canvas)->width - 1, (float)(2 * row_ + 1) / (float)(canvas)->height - 1}; \
             (at).x < 1; (at).x = 2)                                                                                   \
            for (Pixel * (pixel) = (canvas)->pixels + row_ * (canvas)->width, *end_ = (pixel) + (canvas)->width;       \
                 (pixel) < end_; (pixel)++, (at).x += 2.f / (float)(canvas)->width)

static inline float ss_unit(float value) {
    return SS_MIN(SS_MAX(value, 0.f), 1.f);
}

static inline float ss_ease(float value) {
    value = ss_unit(value);
    return value * value * (3 - 2 * value);
}

static inline Pixel ss_mix(Pixel a, Pixel b, float share_of_b) {
    return a + (b - a) * share_of_b;
}

static inline Pixel ss_random_colour(Random *random, float darkest, float brightest, float saturation) {
    const float luma = ss_uniform(random, darkest, brightest), u = ss_uniform(random, -saturation, saturation);
    return (Pixel){luma, u, ss_uniform(random, -saturation, saturation)};
}

static inline CanvasPoint ss_random_place(Random *random, float reach) {
    const float x = ss_uniform(random, -reach, reach);
    return (CanvasPoint){x, ss_uniform(random, -reach, reach)};
}

/* The same number from 0 to 1 for the same arguments. */
static inline float ss_hash(uint32_t seed, int a, int b) {
    uint32_t bits = seed + (uint32_t)a * 0x9e3779b1U + (uint32_t)b * 0x85ebca77U;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    bits = (bits ^ bits >> 12) * 0x297a2d39U;
    return (float)(bits >> 8) * 0x1p-24f;
}

/* Smooth noise from -1 to 1 that changes about once per unit. */
float ss_wander(uint32_t seed, float time);

Canvas ss_canvas(int width, int height);
void ss_canvas_fill(Canvas *canvas, Pixel colour);

/* Mixes a view of a stored picture into the canvas. Beyond its edges the picture is reflected. */
void ss_canvas_shoot(Canvas *canvas, const uint8_t *picture, PictureSize size, CameraView view, float share);

/* A box blur; the radii are shares of half the width and height. */
void ss_canvas_blur(Canvas *canvas, CanvasPoint radius);

/* Clips to what a camera records. */
void ss_canvas_clip(Canvas *canvas);

/* The nearest pixel, or that at the edge. */
static inline Pixel ss_canvas_at(const Canvas *canvas, CanvasPoint at) {
    const int x = (int)((at.x + 1) * 0.5f * (float)canvas->width), y = (int)((at.y + 1) * 0.5f * (float)canvas->height);
    return canvas->pixels[SS_CLAMP(y, 0, canvas->height - 1) * canvas->width + SS_CLAMP(x, 0, canvas->width - 1)];
}

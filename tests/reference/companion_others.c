#include "tests/reference/companions.h"

#include <glib.h>

double reference_density(const uint8_t *samples, size_t stride, int count, DensityKernel kernel, double width,
                         double widest, double level) {
    double mean = 0, variance = 0, density = 0;
    for (int i = 0; i < count; i++)
        mean += (double)samples[i * stride] / count;
    for (int i = 0; i < count; i++)
        variance += pow(samples[i * stride] - mean, 2) / count;
    const double bandwidth = CLAMP(width * pow(4 * pow(variance, 2.5) / (3 * count), 0.2), 0.1, widest);
    for (int i = 0; i < count; i++) {
        const double u = (samples[i * stride] - level) / bandwidth;
        density += kernel == KERNEL_GAUSSIAN ? exp(-u * u / 2) : fmax(1 - u * u, 0);
    }
    return density;
}

double reference_radiance(const uint8_t *samples, size_t stride, int count, const double *times, const float *curve) {
    double sum = 0, weights = 0;
    for (int i = 0; i < count; i++) {
        const int level = samples[i * stride], weight = MIN(level, 255 - level);
        sum += weight * (curve[level] - log(times[i]));
        weights += weight;
    }
    return weights > 0 ? exp(sum / weights) : NAN;
}

static bool holds(Box box, int x, int y) {
    return x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;
}

static bool vanished(const uint8_t *from, const uint8_t *to, Extent size, int x, int y) {
    for (int ny = MAX(y - 1, 0); ny <= MIN(y + 1, size.height - 1); ny++)
        for (int nx = MAX(x - 1, 0); nx <= MIN(x + 1, size.width - 1); nx++)
            if (to[ny * size.width + nx] != NO_PEAK)
                return false;
    return from[y * size.width + x] == STRONG_PEAK;
}

void reference_motion(const uint8_t *peaks, const uint8_t *edges, Extent size, MotionCounts *counts) {
    const int area = (int)area_of(size);
    *counts = (MotionCounts){0};
    for (int at = 0; at < area; at++) {
        const int x = at % size.width, y = at / size.width;
        if (vanished(peaks, peaks + area, size, x, y) || vanished(peaks + area, peaks, size, x, y))
            for (int cell = 0; cell < DENSITY_CELLS; cell++)
                counts->changes[cell] += holds(density_cell(size, cell), x, y);
        for (int zone = 0; edges[at] != NO_EDGE && zone < ZONES; zone++)
            for (int i = 0; holds(zone_box(size, zone), x, y) && i < SHIFT_SIDE * SHIFT_SIDE; i++) {
                const int other =
                    edges[area + at + (i / SHIFT_SIDE - SHIFT_REACH) * size.width + i % SHIFT_SIDE - SHIFT_REACH];
                const int apart = abs(other - edges[at]);
                counts->votes[zone][i / SHIFT_SIDE][i % SHIFT_SIDE] +=
                    other != NO_EDGE && MIN(apart, 256 - apart) <= SAME_ANGLE;
            }
    }
}

static double box_sum(ReferencePlane picture, int x, int y, Box box, bool squared) {
    double sum = 0;
    for (int i = 0; i < box.width * box.height; i++) {
        const double value = reference_at(picture, x + box.x + i % box.width, y + box.y + i / box.width);
        sum += squared ? value * value : value;
    }
    return sum;
}

bool reference_window_passes(const HaarCascade *cascade, ReferencePlane picture, int x, int y) {
    const Box inner = {1, 1, cascade->window.width - 2, cascade->window.height - 2};
    const double area = inner.width * inner.height, mean = box_sum(picture, x, y, inner, false) / area;
    const double deviation = sqrt(fmax(box_sum(picture, x, y, inner, true) / area - mean * mean, 0));
    for (const CascadeStage *stage = cascade->stages.items; stage < cascade->stages.items + cascade->stages.count;
         stage++) {
        double score = 0;
        for (const HaarTest *test = cascade->tests.items + stage->first; test < cascade->tests.items + stage->end;
             test++) {
            double feature = 0;
            for (int i = 0; i < HAAR_RECTANGLES; i++)
                feature += test->weights[i] * box_sum(picture, x, y, test->boxes[i], false);
            score += feature < test->threshold * area * deviation ? test->below : test->above;
        }
        if (score < stage->threshold)
            return false;
    }
    return deviation > 10;
}

static int brightness(const uint8_t *pixels, Extent size, int features, int x, int y) {
    const int at = CLAMP(y, 0, size.height - 1) * size.width + CLAMP(x, 0, size.width - 1);
    return features == TEXTURE_FEATURES ? pixels[at]
                                        : (pixels[3 * at] + 2 * pixels[3 * at + 1] + pixels[3 * at + 2] + 2) / 4;
}

static void features_at(const uint8_t *pixels, Extent size, int features, int x, int y, double *values) {
    const int centre = brightness(pixels, size, features, x, y);
    const int left = brightness(pixels, size, features, x - 1, y), right = brightness(pixels, size, features, x + 1, y);
    const int above = brightness(pixels, size, features, x, y - 1),
              below = brightness(pixels, size, features, x, y + 1);
    const uint8_t *rgb = features == LAYOUT_FEATURES ? pixels + 3 * (y * size.width + x) : (const uint8_t *)"\0\0";
    const int all[MAX_FEATURES] = {centre,
                                   abs(right - left),
                                   abs(below - above),
                                   abs(left + right - 2 * centre),
                                   abs(above + below - 2 * centre),
                                   rgb[0] - centre,
                                   rgb[2] - centre,
                                   x * 256 / size.width,
                                   y * 256 / size.height};
    for (int i = 0; i < MAX_FEATURES; i++)
        values[i] = all[i];
}

void reference_covariance(const uint8_t *pixels, Extent size, int features, Box region,
                          double matrix[MAX_FEATURES][MAX_FEATURES]) {
    const int count = region.width * region.height;
    double means[MAX_FEATURES] = {0}, values[MAX_FEATURES];
    memset(matrix, 0, MAX_FEATURES * sizeof *matrix);
    for (int pass = 0; pass < 2; pass++)
        for (int at = 0; at < count; at++) {
            features_at(pixels, size, features, region.x + at % region.width, region.y + at / region.width, values);
            for (int i = 0; i < features; i++) {
                means[i] += pass ? 0 : values[i] / count;
                for (int j = 0; pass && j < features; j++)
                    matrix[i][j] += (values[i] - means[i]) * (values[j] - means[j]) / (count - 1);
            }
        }
}

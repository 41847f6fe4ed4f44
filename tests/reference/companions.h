/* The companion methods in plain loops and double precision, as their papers state them. */
#pragma once

#include "compute/kernels.h"
#include "vision/describe/haar.h"

/* A gray picture whose border repeats outwards. */
typedef struct {
    double *values;
    Extent size;
} ReferencePlane;

ReferencePlane reference_field(Extent size);
double reference_at(ReferencePlane field, int x, int y);

/* Each gives one pixel of a stage. */
double reference_gaussian(ReferencePlane in, int x, int y);
double reference_median(ReferencePlane in, int x, int y);
double reference_road(ReferencePlane in, int x, int y);
void reference_sobel(ReferencePlane in, int x, int y, double slope[2]);
void reference_sobel_laplacian(ReferencePlane in, int x, int y, double slope[2]);
void reference_gabor(ReferencePlane in, int x, int y, double slope[2]);
int reference_peak(const ReferencePlane gradient[3], int x, int y, double weak, double strong, bool dual);
bool reference_peak_near(ReferencePlane peaks, int x, int y, int reach, int least);

/* Replaces `u`, which starts as `noisy`. */
void reference_total_variation(ReferencePlane noisy, ReferencePlane u, int iterations);

/* The density of a pixel's samples, `stride` apart, at a level. `width` multiplies Silverman's bandwidth, up to
 * `widest`. */
double reference_density(const uint8_t *samples, size_t stride, int count, DensityKernel kernel, double width,
                         double widest, double level);

/* NAN if every level is clipped. */
double reference_radiance(const uint8_t *samples, size_t stride, int count, const double *times, const float *curve);

void reference_motion(const uint8_t *peaks, const uint8_t *edges, Extent size, MotionCounts *counts);

bool reference_window_passes(const HaarCascade *cascade, ReferencePlane picture, int x, int y);

void reference_covariance(const uint8_t *pixels, Extent size, int features, Box region,
                          double matrix[MAX_FEATURES][MAX_FEATURES]);

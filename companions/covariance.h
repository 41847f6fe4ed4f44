/* Regions described by the covariance of their features, and the distance between two such. */
#pragma once

#include "companions/engine.h"

enum { FACTOR_ENTRIES = MAX_FEATURES * (MAX_FEATURES + 1) / 2 };

/* A covariance matrix as its Cholesky factor: the lower triangle, row by row. Rounding a factor leaves a valid one. */
typedef struct {
    float factor[FACTOR_ENTRIES];
} Covariance;

/* Gray pixels go with TEXTURE_FEATURES and RGB with LAYOUT_FEATURES. Regions lie inside the picture, and have from 2 to
 * MAX_REGION_SIDE pixels a side. */
typedef struct {
    const uint8_t *pixels;
    Extent size;
    int features;
    const Box *regions;
    int count;
} Regions;

bool ss_covariance_prepare(Engine *engine, const Regions *regions, CovarianceJob *job, shotseg_error *error);

/* Adds 1 to each variance, so that flat regions compare, and faint noise counts for little. */
bool ss_covariances(Engine *engine, const Regions *regions, Covariance *covariances, shotseg_error *error);

/* Foerstner's: the root of the summed squared logarithms of the generalised eigenvalues. */
double ss_covariance_distance(const Covariance *a, const Covariance *b, int features);

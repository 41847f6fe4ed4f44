/* Region covariance, after Tuzel, Porikli and Meer. A region of a picture is described by the covariance matrix of its
 * pixels' features, such as brightness and gradients. Two regions are compared by a distance between their matrices. */
#pragma once

#include "vision/runner.h"

enum { FACTOR_ENTRIES = MAX_FEATURES * (MAX_FEATURES + 1) / 2 };

/* A covariance matrix as its Cholesky factor: the lower triangle, row by row. Rounding a factor leaves a valid one. */
typedef struct {
    float factor[FACTOR_ENTRIES];
    float log_diagonal[MAX_FEATURES];
} Covariance;

/* Fills `log_diagonal` from the factor. False if that is not the factor of a covariance matrix. */
bool ss_covariance_finish(Covariance *covariance, int features);

/* Turns a covariance of LAYOUT_FEATURES into the one that the same region would have in gray. */
void ss_covariance_drop_colour(Covariance *covariance);

/* Gray pixels go with TEXTURE_FEATURES and RGB with LAYOUT_FEATURES. Regions lie inside the picture, and have from 2 to
 * MAX_REGION_SIDE pixels a side. */
typedef struct {
    const uint8_t *pixels;
    Extent size;
    int features;
    const Box *regions;
    int count;
} Regions;

bool ss_covariance_prepare(Runner *runner, const Regions *regions, CovarianceJob *job, shotseg_error *error);

/* Adds 1 to each variance, so that flat regions compare, and faint noise counts for little. */
bool ss_covariances(Runner *runner, const Regions *regions, Covariance *covariances, shotseg_error *error);

/* Foerstner's distance: the root of the summed squared logarithms of the generalised eigenvalues. */
double ss_covariance_distance(const Covariance *a, const Covariance *b, int features);

/* Never more than the distance, and a hundred times cheaper, so a search can skip most candidates. It holds because
 * the logarithms of a triangular matrix's diagonal are majorised by those of its singular values. */
static inline double ss_covariance_bound(const Covariance *a, const Covariance *b) {
    float squares = 0;
    for (int i = 0; i < MAX_FEATURES; i++)
        squares += (a->log_diagonal[i] - b->log_diagonal[i]) * (a->log_diagonal[i] - b->log_diagonal[i]);
    return 2 * sqrtf(squares);
}

/* Classifying textures by the covariances of random squares and their k nearest neighbours. */
#pragma once

#include "vision/find/covariance.h"

enum { TEXTURE_SQUARES = 100, LEAST_TEXTURE_SIDE = 16, LARGEST_TEXTURE_SIDE = 1024 };

typedef struct {
    Covariance squares[TEXTURE_SQUARES];
    int label;
} Texture;

/* Uses at most the middle LARGEST_TEXTURE_SIDE pixels each way. Fails on a picture smaller than LEAST_TEXTURE_SIDE. */
bool ss_texture_of(Runner *runner, const uint8_t *gray, Extent size, Texture *texture, shotseg_error *error);

/* Each square takes the label that most of its nearest examples have. Adds 1 to votes[label] for each. */
void ss_texture_votes(const Texture *texture, const Texture *examples, size_t count, int threads, int *votes);

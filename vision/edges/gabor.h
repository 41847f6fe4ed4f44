/* The bank of odd Gabor kernels. */
#pragma once

#include "compute/maths/edges.h"

enum { GABOR_PAIRS = 63 };

#define GABOR_ALONG 1.6  /* the envelope's deviation in the direction of the wave */
#define GABOR_ACROSS 2.0 /* and along the edge */
#define GABOR_HALF_WAVE 3.5

/* The pairs are evenly spaced over a quarter turn, and scaled so that their response to a ramp of one gray level per
 * pixel is 1. */
void ss_gabor_bank(GaborPair bank[GABOR_PAIRS]);

/* The bank's response is a weighted sum of convolutions, so one pair of summed kernels gives the same. */
const GaborPair *ss_gabor_folded(void);

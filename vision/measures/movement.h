/* How far things move between two small pictures: a coarse optical flow.
 *
 * Each block of one picture is sought in the other, to a whole pixel. Lucas and Kanade's method then gives the fraction
 * of a pixel, which is all that a talking head moves at this size. */
#pragma once

#include "compute/picture.h"

enum { FLOW_WIDTH = 128, FLOW_HEIGHT = 72, FLOW_BORDER = 16 };

/* Luminance, with its edges repeated all around. */
typedef struct {
    uint8_t rows[FLOW_HEIGHT + 2 * FLOW_BORDER][FLOW_WIDTH + 2 * FLOW_BORDER];
} FlowPicture;

/* `luma` has FLOW_HEIGHT rows of FLOW_WIDTH. */
void ss_flow_picture(const uint8_t *luma, FlowPicture *picture);

/* The mean distance that blocks have moved, where the pictures are `width` by `height` in any unit. Flat blocks, such
 * as those of bars, do not count. */
double ss_mean_flow(const FlowPicture *earlier, const FlowPicture *later, double width, double height);

/* Undoing pans, shake and gate weave before frames are merged. */
#pragma once

#include "vision/stills/fusion.h"

/* Makes a "soft gray" picture: the brightness averaged over 3x3 pixels, which has less noise to disturb a comparison.
 */
void ss_soft_gray(const uint8_t *rgb, Extent size, uint8_t *soft);

/* Shifts each picture and its soft gray by whole pixels to match the reference. Borders that a shift uncovers are
 * filled from the reference. False if memory ran out. */
bool ss_align_stack(Stack *stack, uint8_t *soft, int reference);

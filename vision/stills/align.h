/* Undoing pans, shake and gate weave before frames are merged. */
#pragma once

#include "vision/stills/fusion.h"

/* Brightness averaged over 3x3 pixels, in which noise hides less. */
void ss_soft_gray(const uint8_t *rgb, Extent size, uint8_t *soft);

/* Moves each picture and its soft gray by whole pixels onto the reference, which also fills what that uncovers.
 * False if memory ran out. */
bool ss_align_stack(Stack *stack, uint8_t *soft, int reference);

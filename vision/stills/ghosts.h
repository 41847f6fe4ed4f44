/* Merging frames blurs or erases whatever moves. This puts it back as the reference frame shows it. */
#pragma once

#include "vision/stills/fusion.h"

/* Where `still` departs from the reference over more than a speck of dust would, replaces it with the mean of the
 * frames that agree with the reference there. `soft` is each frame's ss_soft_gray. False if memory ran out. */
bool ss_remove_ghosts(const Stack *stack, const uint8_t *soft, int reference, uint8_t *still, int threads);

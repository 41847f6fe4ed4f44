/* Colours that are the same in pages, contact sheets and the viewer, as 0xRRGGBB. */
#pragma once

#include "base/list.h"
#include "shotseg.h"

static inline uint32_t ss_transition_colour(shotseg_transition_type type) {
    static const uint32_t COLOURS[] = {0x8b929c, 0x2f9be0, 0xe09a1b, 0x1fae84, 0xc873b0};
    return COLOURS[(size_t)type < SS_COUNT(COLOURS) ? type : SHOTSEG_OTHER];
}

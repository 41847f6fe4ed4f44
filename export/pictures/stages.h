/* Pictures of each stage that a frame goes through, for `shotseg inspect`. */
#pragma once

#include "decode/frame_reader.h"
#include "decode/picture/display.h"
#include "vision/edges/edges.h"

enum { STAGE_PICTURES = 12 };

extern const char *const STAGE_FILES[STAGE_PICTURES];

/* Draws the reader's frame. A stage that the method lacks is left zeroed. Free the pictures whatever the outcome. */
bool ss_draw_stages(const Reader *reader, shotseg_profile profile, EdgeMethod method, Bitmap pictures[STAGE_PICTURES],
                    shotseg_error *error);

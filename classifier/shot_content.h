/* A shot's `content`, from the margins that its steps have. */
#pragma once

#include "classifier/track.h"

/* For the frames from `start` to `end`, as shares of the picture that a player shows. `crop` is the part of that
 * picture which was analysed, or all 0. */
shotseg_box ss_shot_content(const Track *track, int64_t start, int64_t end, const shotseg_video *video,
                            shotseg_rectangle crop);
